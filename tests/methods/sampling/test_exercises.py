from fractions import Fraction
from statistics import mean, pstdev, stdev

import pytest

from iml_tutor.exercises.form import entries_from_form, steps_to_ask
from iml_tutor.exercises.problem import read_problem
from iml_tutor.exercises.statement import brief_statement
from iml_tutor.methods.registry import known_mistakes, problem_format
from tests.support import assert_sound, text_of

ENTRIES = {
    "method": "sampling",
    "players": ["A", "B", "C"],
    "worth": "8 + max(6*A, 12*B, 42*C)",
    "orderings": [list(order) for order in ("ABC", "CAB", "ACB", "CAB")],
}
PROBLEM = read_problem(ENTRIES | {"convention": "tutor"})
ADDS = [30, 42, 36, 42]  # what C adds in each


@pytest.mark.parametrize(
    ("name", "step", "value"),
    [
        ("repeat-dropped", "phi(C)", mean(ADDS[:3])),
        ("over-all-orderings", "phi(C)", sum(ADDS) / 6),
        ("sign-reversed", "phi(C)", -mean(ADDS)),
        ("zero-baseline", "phi(C)", mean([30, 50, 36, 50])),
        ("spread-over-n", "se(C)", pstdev(ADDS) / 2),
        ("root-slip", "se(C)", stdev(ADDS) / 4),
        ("root-slip", "se(C)", stdev(ADDS)),
    ],
)
def test_a_mistake_is_named(name, step, value):
    (mistake,) = PROBLEM.marked({step: f"{value:.4f}"}).first_wrong.diagnosis.mistakes
    assert (mistake.name, mistake.step(step).value) == (name, pytest.approx(value))


def test_the_standard_error_is_that_of_a_sample():
    assert_sound(PROBLEM.calculation)
    assert PROBLEM.calculation["se(C)"].value == pytest.approx(stdev(ADDS) / 2)


def test_a_wrong_mean_is_carried_into_the_standard_error():
    error = (sum((each - 35) ** 2 for each in ADDS) / 3) ** 0.5 / 2
    marks = PROBLEM.marked({"phi(C)": 35, "se(C)": f"{error:.2f}"}).marks
    assert [mark.verdict for mark in marks] == ["wrong", "carried"]


def test_one_ordering_drawn_twice_has_no_spread_without_its_repeat():
    problem = read_problem(ENTRIES | {"orderings": [list("ABC")] * 2})
    mistakes = {each.name: each for each in known_mistakes(problem.calculation)}
    assert mistakes["repeat-dropped"].step("se(C)") is None


def test_the_statement_has_each_draw_and_the_convention():
    text = text_of(brief_statement(PROBLEM))
    assert "A→B→C; C→A→B; A→C→B; C→A→B" in text
    assert "n − 1" in text


@pytest.mark.parametrize("typed", ["A, B, C\nC,A,B", "A → B → C\nC->A->B", "A B C\nC > A > B"])
def test_the_form_reads_orderings_as_they_are_written(typed):
    texts = {field.label: field.example for field in problem_format("sampling").fields}
    problem = read_problem(entries_from_form("sampling", texts | {"Orderings": typed}))
    asked = {step.id: step.value for step in steps_to_ask(problem)}
    assert asked["phi(C)"] == Fraction(30 + 42, 2)
    assert asked["spread(C)"] == pytest.approx(stdev([30, 42]))
