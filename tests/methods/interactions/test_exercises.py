from fractions import Fraction

import pytest

from iml_tutor.exercises.problem import read_problem
from iml_tutor.exercises.statement import brief_statement
from tests.support import text_of

PROBLEM = read_problem(
    {
        "method": "interactions",
        "convention": "tutor",
        "players": ["A", "B", "C", "D"],
        "worth": "10 + 5*A + 7*C + 12*A*B + 24*A*B*C + 48*A*B*C*D",
    }
)
# A and B beside nobody, C, D, and both.
SYNERGIES, WITH_NEITHER = [12, 36, 12, 84], [10, 17, 10, 17]


def half_of_the_mean(values):
    nobody, c, d, both = values
    return (Fraction(nobody + both, 3) + Fraction(c + d, 6)) / 2


RIGHT = half_of_the_mean(SYNERGIES)


@pytest.mark.parametrize(
    ("name", "step", "value"),
    [
        ("synergy-reversed", "interaction(A,B)", -RIGHT),
        ("neither-dropped", "interaction(A,B)", RIGHT - half_of_the_mean(WITH_NEITHER)),
        ("not-halved", "interaction(A,B)", 2 * RIGHT),
        ("pair-alone", "interaction(A,B)", Fraction(SYNERGIES[0], 2)),
        ("equal-pair-weights", "interaction(A,B)", Fraction(sum(SYNERGIES), 8)),
        ("zero-baseline", "interaction(A,B)", half_of_the_mean([12 - 10, *SYNERGIES[1:]])),
        ("main-alone", "main(C)", 7),
        ("leave-one-out", "phi(A)", 5 + 12 + 24 + 48),
    ],
)
def test_a_mistake_is_named(name, step, value):
    mistakes = PROBLEM.marked({step: f"{float(value):.3f}"}).first_wrong.diagnosis.mistakes
    assert [(each.name, each.step(step).value) for each in mistakes] == [(name, value)]


def test_a_wrong_synergy_is_carried_to_the_main_effect():
    true_main = PROBLEM.calculation["main(A)"].value
    answers = {"synergy(A,B|)": 18, "interaction(A,B)": str(RIGHT + 1), "main(A)": true_main - 1}
    marks = PROBLEM.marked({step: str(value) for step, value in answers.items()}).marks
    assert [mark.verdict for mark in marks] == ["wrong", "carried", "carried"]


def test_the_statement_has_the_convention():
    assert "half" in text_of(brief_statement(PROBLEM))
