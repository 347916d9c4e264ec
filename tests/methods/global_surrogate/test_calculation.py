import pytest

import iml_tutor
from iml_tutor.study import Study
from tests.methods.made_up import DATA
from tests.support import explain


def test_a_global_surrogate_copies_a_short_tree():
    assert explain("global-surrogate", Study("tree", test_size=0))[
        "fidelity"
    ].value == pytest.approx(1)


def test_a_surrogate_of_a_huge_and_gappy_model():
    gappy = DATA.assign(a=DATA.a.where(DATA.a < 1))
    study = iml_tutor.shapley(gappy, lambda d: 1e9 + d.a.fillna(9)).study
    assert explain("global-surrogate", study, depth=1).branches[1].text == "a = (gap)"
