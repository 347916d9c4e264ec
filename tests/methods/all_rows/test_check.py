from iml_tutor.methods.registry import library_check
from iml_tutor.study import Study
from tests.support import explain


def test_a_wrong_value_among_all_rows_is_caught():
    result = explain("all-rows", Study("tree"), background=10)
    result.values[result.examples[1], 1] += 0.001
    assert library_check(result).status == "disagrees"
