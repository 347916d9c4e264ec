"""Friedman's H against closed forms, and against its definition on a DataFrame. Made-up data."""

from fractions import Fraction
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from sklearn.ensemble import RandomForestRegressor

import iml_tutor
from iml_tutor import TutorError
from iml_tutor.exercises.problem import read_problem
from iml_tutor.methods.registry import known_mistakes
from tests.support import assert_sound

RANDOM = np.random.default_rng(0)
ROWS = pd.DataFrame(RANDOM.normal(size=(14, 4)).round(1), columns=[*"abcd"])
ROWS["b"] += ROWS.a.round()
BITS = [[0, 0], [0, 1], [1, 0], [1, 1]]


def three_way(rows):
    return rows.a * rows.b * rows.c + rows.a**2 + np.sin(rows.c) * rows.b


def by_definition(predict, rows, term):
    def effect(names):
        own = (rows.iloc[row][names].to_dict() for row in range(len(rows)))
        means = np.array([np.mean(predict(rows.assign(**values))) for values in own])
        return means - means.mean()

    both = term if len(term) == 2 else list(rows)
    joint = effect(both)
    residuals = joint - effect(term[:1]) - effect([name for name in both if name != term[0]])
    return (residuals**2).sum() / (joint**2).sum()


def problem(model, rows, **more):
    columns = [*"abc"][: len(rows[0])]
    return read_problem(
        {"method": "hstat", "model": model, "columns": columns, "rows": rows} | more
    )


@pytest.mark.parametrize(
    ("model", "h2"),
    [("4*a*b", Fraction(1, 3)), ("3*a + b", 0), ("(2*a - 1)*(2*b - 1)", 1), ("7", 0)],
)
def test_two_bits_give_the_closed_form(model, h2):
    result = problem(model, BITS).calculation
    assert [result[i].value for i in ("h2(a,b)", "h2(b, a)", "h2(a)", "h2(b)")] == [h2] * 4
    assert result["h(a,b)"].value == pytest.approx(float(h2) ** 0.5)


@pytest.mark.parametrize("with_gaps", [False, True])
def test_a_forest_and_its_predictions_alone_both_give_the_definition(with_gaps):
    rows = ROWS.assign(a=ROWS.a.mask(with_gaps & (ROWS.c > 0.5)))
    forest = RandomForestRegressor(3, random_state=0).fit(rows, three_way(ROWS))
    terms = [*map(list, combinations(rows, 2)), *map(list, rows)]
    expected = {",".join(term): by_definition(forest.predict, rows, term) for term in terms}
    for model in (forest, lambda some: forest.predict(some)):
        result = iml_tutor.hstat(rows, model)
        assert dict(result.values) == pytest.approx(expected, abs=1e-9)
        assert result.check().status == "agrees"


def test_every_step_follows_from_its_inputs():
    assert_sound(iml_tutor.hstat(ROWS[:5], three_way).calculation)
    assert_sound(problem("a*b + c*a", [[*bits, 2 * bits[0] + 1] for bits in BITS]).calculation)


def test_its_partial_dependences_are_those_of_the_plot():
    step = f"pd(a={ROWS.a[3]},b={ROWS.b[3]:g})"
    plot = iml_tutor.pdp(ROWS, three_way, "a", "b", at={"a": [ROWS.a[3]], "b": [f"{ROWS.b[3]:g}"]})
    assert iml_tutor.hstat(ROWS.round(6), three_way)[step].value == pytest.approx(plot[step].value)


def test_features_that_do_nothing_have_no_interaction_made_of_noise():
    result = iml_tutor.hstat(ROWS, lambda rows: 1e6 + rows.a / 3 + rows.b / 7)
    assert result.values.max() < 1e-12
    assert result.check().status == "agrees"


def test_the_command_gives_one_pair_one_feature_or_all(tutor_json):
    small = "--model", "tree", "--features", "year,temp,season", "--most-rows", 30

    def results(*names):
        return {k: v for k, v in tutor_json("hstat", *names, *small)["values"].items() if "h2" in k}

    everything = results()
    assert len(everything) == 6
    assert results("Temp", "year") == pytest.approx({"h2(year,temp)": everything["h2(year,temp)"]})
    assert list(results("temp")) == ["h2(year,temp)", "h2(temp,season)", "h2(temp)"]


@pytest.mark.parametrize(
    ("pair", "options", "message"),
    [("aa", {}, "two different"), ("abc", {}, "two different"), ("", {"most_rows": 1}, "from 2")],
)
def test_what_has_no_h_is_refused(pair, options, message):
    with pytest.raises(TutorError, match=message):
        iml_tutor.hstat(ROWS, three_way, *pair, **options)


def test_each_known_mistake_gives_the_number_worked_by_hand_and_is_named():
    # With c averaged out, the pair's partial dependence is 4ab + 2. The predictions are 0, 2, 2, 8.
    stated = problem(
        "4*a*b + c",
        [[0, 0, 0], [0, 1, 2], [1, 0, 2], [1, 1, 4]],
        pair=["a", "b"],
        convention="tutor",
    )
    by_hand = {
        "not-centred": Fraction(4 + 16 + 16 + 4, 4 + 4 + 4 + 36),
        "one-effect-kept": Fraction(0 + 0 + 4 + 4, 12),
        "sizes-not-squares": Fraction(4, 6),
        "root-taken": 3**-0.5,
        "whole-model-variance": Fraction(4, 9 + 1 + 1 + 25),
        "filtered-rows": Fraction(4, 36),
    }
    found = {m.name: m.step("h2(a,b)").value for m in known_mistakes(stated.calculation)}
    assert found == pytest.approx(by_hand)
    for name, value in by_hand.items():
        wrong = stated.marked({"h2(a,b)": f"{float(value):.4f}"}).first_wrong
        assert name in [mistake.name for mistake in wrong.diagnosis.mistakes]


def test_a_wrong_centre_is_carried_to_the_end():
    answers = {"centre(a,b)": 2, "numerator(a,b)": 8, "h2(a,b)": "8/16"}
    marks = problem("4*a*b", BITS).marked(answers).marks
    assert [mark.verdict for mark in marks] == ["wrong", "carried", "carried"]
