import pytest
import shap

import iml_tutor
from iml_tutor.study import Study
from tests.methods.made_up import DATA, tangled
from tests.support import explain


def test_kernel_shap_with_every_coalition_is_exact():
    ours = iml_tutor.shapley(DATA, tangled, method="kernel")
    theirs = shap.KernelExplainer(tangled, DATA).shap_values(DATA.iloc[0], l1_reg=False)
    assert list(ours.values) == pytest.approx(theirs)
    assert list(ours.values) == pytest.approx(list(iml_tutor.shapley(DATA, tangled).values))
    assert not ours.calculation.is_estimate


def test_drawn_coalitions_lead_towards_the_exact_values():
    study = Study("tree")
    few, many = (explain("kernel", study, samples=n).values for n in (40, 1000))
    gaps = [abs(values - explain("shapley", study).values).max() for values in (few, many)]
    assert gaps[1] < gaps[0] / 3
