from iml_tutor.methods.registry import library_check
from iml_tutor.study import Study
from tests.support import explain


def test_other_shuffles_are_caught():
    importance = explain("importance", Study("tree"))
    importance.seed += 1
    assert library_check(importance).status == "disagrees"
