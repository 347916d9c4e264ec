from fractions import Fraction
from itertools import product
from math import comb, factorial

import numpy as np
import pytest

from iml_tutor.exercises.problem import read_problem
from tests.support import assert_sound

ENTRIES = {
    "method": "kernel",
    "players": ["A", "B", "C", "D"],
    "worth": "10 + 7*A + 20*B*C + 90*A*B*D + 31*A*B*C*D",
}
PROBLEM = read_problem(ENTRIES)
PHIS = [f"phi({name})" for name in "ABCD"]


def kernel(size):
    return 3 / (comb(4, size) * size * (4 - size))


def regression(weight=kernel, base=10, weight_of_everyone=1e10):
    """A huge weight on everyone stands in for the constraint."""
    rows = np.array(list(product([0, 1], repeat=4))[1:])
    a, b, c, d = rows.T
    gains = 10 + 7 * a + 20 * b * c + 90 * a * b * d + 31 * a * b * c * d - base
    roots = np.sqrt([*map(weight, rows[:-1].sum(axis=1)), weight_of_everyone])
    return np.linalg.lstsq(rows * roots[:, None], gains * roots)[0]


MISTAKES = {
    "unweighted": regression(lambda size: 1),
    "alike-dropped": regression(lambda size: 3 / (size * (4 - size))),
    "shapley-weights": regression(lambda size: factorial(size) * factorial(3 - size) / 24),
    "worths-not-gains": regression(base=0),
    "unconstrained": regression(weight_of_everyone=0),
}


def test_the_pencil_solves_the_regression_in_fractions():
    assert_sound(PROBLEM.calculation)
    assert [PROBLEM.calculation[phi].value for phi in PHIS] == pytest.approx(regression())
    assert PROBLEM.calculation["phi(D)"].value == Fraction(90, 3) + Fraction(31, 4)


@pytest.mark.parametrize(("name", "values"), MISTAKES.items())
def test_a_mistake_is_named(name, values):
    answers = {phi: f"{value:.3f}" for phi, value in zip(PHIS, values, strict=True)}
    (mistake,) = PROBLEM.marked(answers).first_wrong.diagnosis.mistakes
    assert mistake.name == name
    assert [mistake.step(phi).value for phi in PHIS] == pytest.approx(values)


def test_a_wrong_weight_is_carried_to_a_coefficient():
    phi = regression(lambda size: 0.5 if size == 2 else kernel(size))[0]
    marks = PROBLEM.marked({"kernel(2)": "0.5", "phi(A)": f"{phi:.3f}"}).marks
    assert [mark.verdict for mark in marks] == ["wrong", "carried"]


def test_a_coefficient_is_also_the_sum_of_its_parts():
    parts = [PROBLEM.calculation[f"part({number}|A)"].value for number in range(1, 17)]
    assert sum(parts) == pytest.approx(regression()[0])


@pytest.mark.parametrize(("players", "worth", "phi"), [("A", "1 + 3*A", 3), ("AB", "A + 4*A*B", 3)])
def test_the_smallest_games(players, worth, phi):
    problem = read_problem(ENTRIES | {"players": list(players), "worth": worth})
    assert problem.marked({"phi(A)": phi}).first_wrong is None
    assert problem.marked({"phi(A)": 77}).first_wrong.diagnosis is None
