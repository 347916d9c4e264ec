import numpy as np
import pytest

from iml_tutor.methods.registry import library_check
from iml_tutor.study import Study
from tests.support import explain


@pytest.mark.parametrize("error", [1e-4, np.nan, np.inf])
def test_a_slightly_wrong_point_is_caught(error):
    dependence = explain("pdp", Study("tree"), forced=["temp"])
    assert dependence.decimals == 2
    dependence.values[3] += error
    assert library_check(dependence).status == "disagrees"
