import numpy as np
import pytest

from iml_tutor.core.steps import Step
from iml_tutor.reference.check import Check


def test_the_difference_that_is_named_is_one_past_its_tolerance():
    ours = [Step("price", "", 1e6 + 1e-4, 2), Step("fidelity", "", 0.5 + 1e-6, 2)]
    check = Check("scikit-learn", "", ours, np.array([1e6, 0.5]), own_scales=[1])
    assert check.status == "disagrees"
    assert (check.max_difference, check.tolerance) == pytest.approx((1e-6, 1e-9))
