"""Each value here is worked out by the other book's own formula."""

import math
import statistics

import pytest

from iml_tutor.core.errors import TutorError
from iml_tutor.exercises.problem import read_problem
from iml_tutor.exercises.solution import solution
from iml_tutor.marking.feedback import marking_object
from iml_tutor.methods.registry import library_check
from tests.support import text_of

ALE = {
    "method": "ale",
    "model": "1 if x <= 2 else 5 if x <= 3 else 7",
    "columns": ["x"],
    "rows": [[1], [2], [3], [4]],
    "grid": {"x": [1, 2, 3, 4]},
}
SURROGATE = {
    "method": "surrogate",
    "model": "x^2",
    "columns": ["x"],
    "rows": [[1], [3], [4]],
    "instance": {"x": 2},
    "width": 2,
}
H = {
    "method": "hstat",
    "model": "4ab",
    "columns": ["a", "b"],
    "rows": [[0, 0], [0, 1], [1, 0], [1, 1]],
}
IMPORTANCE = {
    "method": "importance",
    "model": "a",
    "columns": ["a", "y"],
    "rows": [[0, 0], [3, 3], [9, 9]],
    "target": "y",
    "shuffled": {"a": [[3, 0, 9], [9, 3, 0]]},
}
CASES = [
    ("upper-edges", ALE, "centre", (0 + 0 + 4 + 6) / 4),
    ("kernel-without-2", SURROGATE, "closeness(3)", math.exp(-(2**2) / 2**2)),
    ("h-for-h2", H, "h2(a,b)", math.sqrt(1 / 3)),
    ("divided-by-n-1", IMPORTANCE, "spread(a)", statistics.stdev([2, 6])),
]


def answer(entries, step_id, value, **stated):
    marking = read_problem(entries | stated).marked({step_id: f"{float(value):.2f}"})
    return marking_object(marking)["answers"][0]


@pytest.mark.parametrize(("name", "entries", "step_id", "value"), CASES)
def test_another_convention_is_right_and_named(name, entries, step_id, value):
    found = answer(entries, step_id, value)
    assert (found["verdict"], found["convention"]) == ("right", name)
    ours = read_problem(entries).calculation[step_id].value
    assert answer(entries, step_id, ours) == {"id": step_id, "verdict": "right", "mistake": None}


@pytest.mark.parametrize(("name", "entries", "step_id", "value"), CASES)
def test_a_stated_convention_holds(name, entries, step_id, value):
    ours = read_problem(entries).calculation[step_id].value
    verdicts = [
        answer(entries, step_id, each, convention=stated)["verdict"]
        for stated in ("tutor", name)
        for each in (ours, value)
    ]
    assert verdicts == ["right", "wrong", "wrong", "right"]


def test_an_unknown_convention_is_refused():
    with pytest.raises(TutorError, match="Choose from tutor, upper-edges"):
        read_problem(ALE | {"convention": "mine"})


def test_an_empty_interval_adds_nothing():
    ale = read_problem(ALE | {"rows": [[1], [2], [4]]}).calculation
    assert [ale[f"local(x={edge})"].value for edge in (2, 3, 4)] == [0, 0, 2]
    assert ale["ale(x=4)"].value - ale["ale(x=1)"].value == 2
    assert "no row is there" in ale["local(x=3)"].meaning
    assert "no row is there" in " ".join(text_of(solution(ale, "all")).split())
    assert library_check(ale).status == "agrees"
