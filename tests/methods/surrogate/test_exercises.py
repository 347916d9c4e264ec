import math
from fractions import Fraction

import pytest

from iml_tutor.exercises.form import entries_from_form
from iml_tutor.exercises.problem import read_problem
from iml_tutor.exercises.variants import variant
from iml_tutor.methods.registry import known_mistakes, problem_format
from iml_tutor.study import Study
from tests.support import assert_sound, explain

ENTRIES = {
    "method": "surrogate",
    "model": "a * b",
    "columns": ["a", "b"],
    "rows": [[5, 10], [15, 10], [5, 40], [15, 40]],
    "instance": {"a": 10, "b": 10},
    "scale": {"a": 5, "b": 10},
    "width": 2,
}
PROBLEM = read_problem(ENTRIES | {"convention": "tutor"})


def bell(distance, width=2):
    return math.exp(-((distance / width) ** 2) / 2)


def slope(near, far):
    """One step of a adds 50 in the near pair, at offsets (±1, 0), and 200 in the far, (±1, 3)."""
    return (50 * near + 200 * far) / (near + far)


def verdicts(problem, answers):
    return {mark.step.id: mark.verdict for mark in problem.marked(answers).marks}


@pytest.mark.parametrize(
    ("name", "step_id", "value"),
    [
        ("unweighted-fit", "slope(a)", slope(1, 1)),
        ("unscaled-offsets", "distance(3)", math.hypot(5, 30)),
        ("slope-per-unit", "slope(a)", slope(bell(1), bell(10**0.5)) / 5),
        ("root-forgotten", "slope(a)", slope(bell(1), bell(10))),
        ("manhattan-distance", "slope(a)", slope(bell(1), bell(4))),
        ("other-kernel", "slope(a)", slope(math.exp(-1 / 4), math.exp(-10 / 4))),
    ],
)
def test_each_mistake_gives_its_number_and_is_named(name, step_id, value):
    (mistake,) = PROBLEM.marked({step_id: f"{value:.2f}"}).first_wrong.diagnosis.mistakes
    assert (mistake.name, mistake.step(step_id).value) == (name, pytest.approx(value))
    assert PROBLEM.calculation["slope(a)"].value == pytest.approx(slope(bell(1), bell(10**0.5)))


def test_wrong_weights_are_carried_into_the_slope():
    answers = {"closeness(3)": "0.1", "closeness(4)": "0.1"}
    answers["slope(a)"] = f"{slope(bell(1), 0.1):.2f}"
    assert list(verdicts(PROBLEM, answers).values()) == ["wrong", "wrong", "carried"]
    assert verdicts(PROBLEM, answers | {"closeness(3)": "-0.2"})["slope(a)"] == "wrong"
    assert_sound(PROBLEM.calculation)


def test_what_is_rational_is_exact():
    line = read_problem(
        ENTRIES | {"model": "a/3 + b/7", "scale": {"a": 5, "b": "22.5"}}
    ).calculation
    steps = ["offset(3|b)", "distance(3)", "prediction(1)", "slope(a)", "slope(b)"]
    exact = [Fraction(text) for text in ["4/3", "5/3", "65/21", "5/3", "45/14"]]
    assert [line[step].value for step in steps] == exact
    assert isinstance(PROBLEM.calculation["slope(a)"].value, float)


@pytest.mark.parametrize("level", [2, 3])
def test_the_pairs_weighted_mean_with_rounded_weights_is_marked_right(level):
    for seed in range(5):
        problem = variant("surrogate", level, seed).problem
        entries, total, weights = problem.entries, 0, 0
        for _, humidity in entries["rows"][::2]:
            offset = (humidity - entries["instance"]["humidity"]) / entries["scale"]["humidity"]
            weight = round(bell(math.hypot(1, offset), entries["width"]), 2)
            divisor = int(entries["model"].rpartition("/")[2])
            total, weights = total + weight * 5 * (100 - humidity) / divisor, weights + weight
        assert problem.marked({"slope(temp)": f"{total / weights + 1e-9:.2f}"}).first_wrong is None


def test_the_forms_example_is_read_with_its_steps():
    texts = {field.label: field.example for field in problem_format("surrogate").fields}
    assert read_problem(entries_from_form("surrogate", texts)).calculation["distance(4)"].value == 1


def test_mistakes_at_full_size_leave_the_result_alone():
    surrogate = explain("surrogate", Study("tree"), samples=300)
    true = surrogate["slope(temp)"].value
    steps = [mistake.step("slope(temp)") for mistake in known_mistakes(surrogate)]
    assert true not in [step.value for step in steps if step]
    assert surrogate["slope(temp)"].value == true
