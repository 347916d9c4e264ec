from fractions import Fraction

import numpy as np
import pytest
from PyALE import ale as their_ale

import iml_tutor
from iml_tutor.exercises.problem import read_problem
from iml_tutor.marking.conventions import mark
from iml_tutor.methods.registry import known_mistakes
from tests.methods.made_up import DATA, FOREST, linear


def test_ale_equals_pyales_and_a_linear_models_slope():
    ours = iml_tutor.ale(DATA, FOREST, "b", grid=6).values
    theirs = their_ale(DATA, FOREST, ["b"], grid_size=6, include_CI=False, plot=False)["eff"]
    assert list(ours.index) == pytest.approx(list(theirs.index))
    assert list(ours) == pytest.approx(list(theirs))
    line = iml_tutor.ale(DATA, linear, "a").values
    assert np.diff(line) / np.diff(line.index) == pytest.approx(3)


def test_a_hand_calculation_of_an_ale_carries_its_error():
    entries = {"method": "ale", "model": "a*b", "columns": ["a", "b"], "grid": {"a": [0, 2, 4]}}
    calculation = read_problem(entries | {"rows": [[1, 1], [2, 2], [3, 5]]}).calculation
    assert calculation["ale(a=4)"].value == 13 - Fraction(11, 3)
    marks = mark(calculation, {"accumulated(a=4)": 14, "local(a=2)": 4}, known_mistakes).marks
    assert [each.verdict for each in marks] == ["wrong", "carried"]
