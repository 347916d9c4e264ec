import tomllib
from fractions import Fraction

import pytest

from iml_tutor import TutorError
from iml_tutor.exercises.examples import examples
from iml_tutor.exercises.form import entries_from_form
from iml_tutor.exercises.problem import read_problem
from iml_tutor.exercises.statement import brief_statement, full_statement
from iml_tutor.methods.registry import known_mistakes, library_check, problem_format
from iml_tutor.study import Study
from tests.support import assert_sound, explain, text_of

ENTRIES = tomllib.loads(examples()["apartment-rules"])
PROBLEM = read_problem(ENTRIES)
PREDICTIONS, PRICES = [180, 200, 280, 340, 400], [170, 215, 250, 365, 390]
RULES = [190, 190, 340, 340, 340]


def fidelity(actual, copied, power=2):
    mean = Fraction(sum(actual), len(actual))
    misses = sum(abs(a - c) ** power for a, c in zip(actual, copied, strict=True))
    return 1 - misses / sum(abs(a - mean) ** power for a in actual)


def test_the_example_is_exact_and_scikit_learn_agrees():
    tree = PROBLEM.calculation
    assert [step.value for step in tree.steps("none")] == [190, 340, fidelity(PREDICTIONS, RULES)]
    assert library_check(tree).status == "agrees"
    assert_sound(tree)


@pytest.mark.parametrize(
    ("name", "step_id", "value"),
    [
        ("fitted-to-target", "rule(1)", Fraction(170 + 215, 2)),
        ("fitted-to-target", "rule(1)", Fraction(170 + 215 + 250, 3)),  # grown on the prices
        ("judged-on-target", "fidelity", fidelity(PRICES, RULES)),
        ("boundary-row", "rule(2)", Fraction(200 + 280 + 340 + 400, 4)),
        ("share-missed", "fidelity", 1 - fidelity(PREDICTIONS, RULES)),
        ("not-squared", "fidelity", fidelity(PREDICTIONS, RULES, power=1)),
    ],
)
def test_each_mistake_gives_its_number_and_is_named(name, step_id, value):
    (mistake,) = PROBLEM.marked({step_id: str(value)}).first_wrong.diagnosis.mistakes
    assert (mistake.name, mistake.step(step_id).value) == (name, value)


def test_a_wrong_rule_is_carried_into_the_fidelity():
    answers = {"fidelity": "1 - 7450/34400", "misses": 7450, "rule(1)": 195, "variation": 34400}
    marks = PROBLEM.marked(answers).marks
    assert [mark.verdict for mark in marks] == ["wrong", "carried", "right", "carried"]


def test_the_statement_says_which_rule_is_which():
    assert "rule(1): size ≤ 50; rule(2): size > 50" in text_of(brief_statement(PROBLEM))
    assert "rule(1) size ≤ 50" in " ".join(text_of(full_statement(PROBLEM)).split())


@pytest.mark.parametrize(
    ("model", "rows", "rules"),
    [
        ("a/10", [[1], [2], [3]], ["a ≤ 1", "a > 1"]),  # a tie
        ("7", [[1], [2]], ["always"]),
        ("(a == 'far')/3", [["near"], ["far"], ["near"]], ["a = near", "a = far"]),
        ("a**0.5", [[1], [2], [9]], ["a ≤ 2", "a > 2"]),
    ],
)
def test_ties_constants_words_and_roots(model, rows, rules):
    entries = {"method": "global-surrogate", "columns": ["a"], "depth": 1}
    problem = read_problem(entries | {"model": model, "rows": rows})
    assert [branch.text for branch in problem.calculation.branches] == rules
    assert library_check(problem.calculation).status == "agrees"
    assert problem.marked({"fidelity": 77}).first_wrong.diagnosis is None


@pytest.mark.parametrize("depth", [0, 7, "1.5"])
def test_an_unfit_depth_is_refused(depth):
    with pytest.raises(TutorError, match="whole number from 1 to 6"):
        read_problem(ENTRIES | {"depth": depth})


@pytest.mark.parametrize(
    ("target", "names"), [("price", ("size", "garden")), ("-", ("size", "garden", "price"))]
)
def test_the_form_may_do_without_a_target(target, names):
    texts = {field.label: field.example for field in problem_format("global-surrogate").fields}
    entries = entries_from_form("global-surrogate", texts | {"Target": target})
    assert read_problem(entries).calculation.names == names


def test_mistakes_at_full_size_give_other_fidelities():
    tree = explain("global-surrogate", Study("tree"), depth=2)
    values = [mistake.step("fidelity").value for mistake in known_mistakes(tree)]
    assert len(values) >= 5
    assert len({tree["fidelity"].value, *values}) >= 5
