from fractions import Fraction
from statistics import mean

import pytest

from iml_tutor.core.errors import TutorError
from iml_tutor.exercises.problem import read_problem
from iml_tutor.exercises.solution import written_solution
from iml_tutor.methods.registry import library_check
from tests.support import assert_sound, text_of

ROWS = [[1, 4], [2, 1], [7, 0]]
ENTRIES = {"method": "all-rows", "model": "9 + a + a*a*b", "columns": ["a", "b"], "rows": ROWS}
PROBLEM = read_problem(ENTRIES)


def model(a, b):
    return Fraction(9 + a + a * a * b)


def phi_of_a(row, background=ROWS, base=None):
    a, b = row
    base = mean(model(*other) for other in background) if base is None else base
    first = mean(model(a, other[1]) for other in background) - base
    return (first + model(a, b) - mean(model(other[0], b) for other in background)) / 2


def mean_size(values):
    return mean(map(abs, values))


PHIS = list(map(phi_of_a, ROWS))
MEAN_ROW = [Fraction(sum(column), 3) for column in zip(*ROWS, strict=True)]


def test_the_values_are_exact_and_shap_agrees():
    calculation = PROBLEM.calculation
    assert [calculation[f"phi(a|{row})"].value for row in (1, 2, 3)] == PHIS
    assert calculation["mean_abs_phi(a)"].value == mean_size(PHIS)
    assert str(mean_size(PHIS)) in text_of(written_solution(calculation))
    assert library_check(calculation).status == "agrees"


def test_each_step_of_each_row_has_its_own_id():
    assert_sound(PROBLEM.calculation)
    assert PROBLEM.calculation["prediction(1|a,3)"].value == model(7, 4)


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("signs-kept", mean(PHIS)),
        ("signs-kept", abs(mean(PHIS))),
        ("sum-not-mean", sum(map(abs, PHIS))),
        ("own-row-left-out", mean_size(phi_of_a(r, [o for o in ROWS if o != r]) for r in ROWS)),
        ("absent-as-mean", mean_size(phi_of_a(row, [MEAN_ROW]) for row in ROWS)),
        ("zero-baseline", mean_size(phi_of_a(row, base=0) for row in ROWS)),
    ],
)
def test_a_mistake_is_named(name, value):
    (mistake,) = PROBLEM.marked({"mean_abs_phi(a)": str(value)}).first_wrong.diagnosis.mistakes
    assert (mistake.name, mistake.step("mean_abs_phi(a)").value) == (name, value)


def test_a_wrong_base_value_is_carried_through_every_row():
    carried = mean_size(phi_of_a(row, base=50) for row in ROWS)
    marks = PROBLEM.marked({"v()": 50, "mean_abs_phi(a)": str(carried)}).marks
    assert [mark.verdict for mark in marks] == ["wrong", "carried"]


def test_a_wrong_worth_is_carried_in_its_own_row_alone():
    wrong = PROBLEM.calculation["v(a|1)"].value + 10
    answers = {"v(a|1)": wrong, "phi(a|1)": PHIS[0] + 5, "phi(a|2)": PHIS[1] + 5}
    marks = PROBLEM.marked({step: str(value) for step, value in answers.items()}).marks
    assert [mark.verdict for mark in marks] == ["wrong", "carried", "wrong"]


def test_the_limit_counts_every_pair_of_rows():
    with pytest.raises(TutorError, match="160000 predictions"):
        read_problem(ENTRIES | {"rows": [[row, 1] for row in range(200)]})
