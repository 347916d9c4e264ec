import math
from itertools import product

import pytest

from iml_tutor.core.errors import TutorError
from iml_tutor.exercises.form import entries_from_form, steps_to_ask
from iml_tutor.exercises.problem import read_problem
from iml_tutor.exercises.statement import brief_statement
from iml_tutor.methods.counterfactual import mistakes
from iml_tutor.methods.registry import known_mistakes, problem_format
from tests.support import text_of

PROBLEM = read_problem(
    {
        "method": "counterfactual",
        "model": "2*a - b",
        "columns": ["a", "b"],
        "rows": [[13, 16], [19, 11], [33, 2]],
        "instance": {"a": 10, "b": 20},
        "goal": 22,
        "scale": {"a": 5, "b": 4},
    }
)
# The smallest change takes a up by 9 and b down by 4, and lands on the goal.
CHANGES = [(a - 10, b - 20) for a, b in product([10, 13, 19, 33], [20, 16, 11, 2])]
REACHING = [(a, b) for a, b in CHANGES if 2 * a - b >= 22]


def size(a, b):
    return abs(a) / 5 + abs(b) / 4


def form_with(**typed):
    texts = {field.label: field.example for field in problem_format("counterfactual").fields}
    return read_problem(entries_from_form("counterfactual", texts | typed))


def test_the_right_answer_is_right():
    smallest = min(size(*change) for change in REACHING)
    assert PROBLEM.marked({"distance(1)": f"{smallest:.2f}"}).first_wrong is None


@pytest.mark.parametrize(
    ("name", "distance"),
    [
        ("unscaled", 9 + 4),
        ("sign-kept", 9 / 5 - 4 / 4),
        ("other-distance", math.hypot(9 / 5, 4 / 4)),
        ("one-feature-only", min(size(a, b) for a, b in REACHING if not a or not b)),
        ("goal-passed", min(size(a, b) for a, b in REACHING if 2 * a - b > 22)),
    ],
)
def test_a_mistake_is_named(name, distance):
    first = PROBLEM.marked({"distance(1)": f"{distance:.2f}"}).first_wrong
    named = {each.name: each.step("distance(1)").value for each in first.diagnosis.mistakes}
    assert named[name] == pytest.approx(distance)
    assert len(named) == 1


def test_a_mistake_that_picks_another_change_is_named():
    # In usual steps, 10 more income is the smaller change. In its own units, 4 less debt is.
    problem = form_with(Steps="income = 20, debt = 2")
    for distance in (10, 4):
        (mistake,) = problem.marked({"distance(1)": distance}).first_wrong.diagnosis.mistakes
        assert mistake.name == "unscaled"


def test_a_large_search_is_not_made_again(monkeypatch):
    search = PROBLEM.calculation
    assert search.found
    monkeypatch.setattr(mistakes, "MOST_CHANGES_TRIED_AGAIN", len(CHANGES) - 2)
    monkeypatch.delattr(type(search), "best_change")
    steps = [mistake.step("distance(1)") for mistake in known_mistakes(search)]
    assert steps
    assert all(steps)


def test_a_wrong_new_value_is_carried_to_the_distance():
    marks = PROBLEM.marked({"distance(1)": "5.6", "move(1|a)": "4.6", "new(1,a)": 33}).marks
    assert [mark.verdict for mark in marks] == ["wrong", "carried", "carried"]


def test_the_statement_holds_the_values_to_try_and_the_steps():
    text = text_of(brief_statement(PROBLEM))
    assert "a = 13, 19, 33; b = 2, 11, 16" in text
    assert "5 in a, 4 in b" in text


def test_the_form_solves_its_example():
    first = steps_to_ask(form_with())[0]
    assert (first.id, first.value) == ("distance(1)", (10 - 6) / 8)


def test_in_the_form_a_feature_with_only_its_own_value_is_fixed():
    search = form_with(Try="income = 45, 50, 55\ndebt = 10").calculation
    assert [change.distance for change in search.found] == [(50 - 40) / 10]


def test_the_form_refuses_a_feature_without_values():
    with pytest.raises(TutorError, match="debt has no values"):
        form_with(Try="income = 45\ndebt =")
