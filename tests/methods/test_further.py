"""The further methods against closed forms, and against others' implementations."""

from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
import shap
from lime.lime_base import LimeBase
from PyALE import ale as their_ale
from sklearn.ensemble import RandomForestRegressor
from sklearn.linear_model import LinearRegression

import iml_tutor
from iml_tutor import TutorError
from iml_tutor.data.made_up import built_in
from iml_tutor.exercises.problem import read_problem
from iml_tutor.exercises.solution import solution
from iml_tutor.marking.verdicts import mark
from iml_tutor.methods.interactions.calculation import Interactions
from iml_tutor.methods.registry import library_check
from iml_tutor.study import Study
from tests.support import assert_sound, text_of

RANDOM = np.random.default_rng(0)
DATA = pd.DataFrame(RANDOM.normal(size=(60, 5)) * [1, 2, 3, 4, 5], columns=[*"abcde"])
SLOPES = np.array([3, -1, 0.5, 0, 2])


def linear(frame):
    return frame.to_numpy() @ SLOPES + 7


def tangled(frame):
    a, b, c, d, e = np.asarray(frame).T
    return a * b * c + np.sin(d) * e + a


FOREST = RandomForestRegressor(5, random_state=0).fit(DATA, tangled(DATA))


@pytest.mark.parametrize("method", ["sampling", "kernel"])
def test_seventy_players_of_a_linear_model_are_estimated_without_error(method):
    wide, slopes = pd.DataFrame(RANDOM.normal(size=(20, 70))).add_prefix("x"), np.arange(70)
    with pytest.raises(TutorError, match="--method sampling"):
        iml_tutor.shapley(wide, lambda frame: frame @ slopes)
    samples = 3 if method == "sampling" else 600
    result = iml_tutor.shapley(wide, lambda frame: frame @ slopes, method=method, samples=samples)
    assert list(result.values) == pytest.approx(
        list(slopes * (wide.iloc[0] - wide.mean())), abs=1e-8
    )
    assert repr(result).startswith("Estimated")


def test_standard_errors_cover_the_exact_value_as_often_as_they_should():
    explainer = shap.PermutationExplainer(tangled, DATA.to_numpy(), seed=0)
    theirs = explainer(DATA.to_numpy()[:1], max_evals=20_000, silent=True).values[0]
    runs = [
        iml_tutor.shapley(DATA, tangled, method="sampling", samples=40, seed=s) for s in range(60)
    ]
    errors = np.array([[run[f"se({name})"].value for name in DATA] for run in runs])
    scores = (np.array([run.values for run in runs]) - theirs) / errors
    assert abs(scores.mean()) < 0.2
    assert 0.85 < scores.std() < 1.25


def test_kernel_shap_with_every_coalition_is_exact():
    ours = iml_tutor.shapley(DATA, tangled, method="kernel")
    theirs = shap.KernelExplainer(tangled, DATA).shap_values(DATA.iloc[0], l1_reg=False)
    assert list(ours.values) == pytest.approx(theirs)
    assert list(ours.values) == pytest.approx(list(iml_tutor.shapley(DATA, tangled).values))
    assert not ours.calculation.is_estimate


def test_drawn_coalitions_lead_towards_the_exact_values():
    study = Study("tree")
    few, many = (further.estimate(study, "kernel", samples=n).values for n in (40, 1000))
    gaps = [abs(values - study.shapley().values).max() for values in (few, many)]
    assert gaps[1] < gaps[0] / 3


def test_interactions_equal_tree_explainers_and_a_closed_form():
    ours = Interactions(iml_tutor.shapley(DATA, FOREST, game="tree-path").calculation)
    theirs = shap.TreeExplainer(FOREST).shap_interaction_values(DATA.iloc[0])
    for a, b in np.ndindex(5, 5):
        assert (ours.main(a) if a == b else ours.interaction(a, b)).value == pytest.approx(
            theirs[a, b]
        )
    game = {"method": "interactions", "players": [*"ABC"], "worth": "A + 10*A*B + 12*A*B*C"}
    values = read_problem(game).calculation
    assert [values[f"interaction({pair})"].value for pair in ("B,A", "A,C")] == [8, 3]


def test_ale_equals_pyales_and_a_linear_models_slope():
    ours = iml_tutor.ale(DATA, FOREST, "b", grid=6).values
    theirs = their_ale(DATA, FOREST, ["b"], grid_size=6, include_CI=False, plot=False)["eff"]
    assert list(ours.index) == pytest.approx(list(theirs.index))
    assert list(ours) == pytest.approx(list(theirs))
    line = iml_tutor.ale(DATA, linear, "a").values
    assert np.diff(line) / np.diff(line.index) == pytest.approx(3)


def test_a_local_surrogate_equals_limes_and_copies_a_linear_model():
    ours = iml_tutor.surrogate(DATA, FOREST, width=1.2, samples=500).calculation
    lime = LimeBase(lambda distances: np.sqrt(np.exp(-(distances**2) / 1.2**2)))
    scaled = (ours.samples.codes - DATA.iloc[0].to_numpy()) / DATA.std(ddof=0).to_numpy()
    labels = FOREST.predict(pd.DataFrame(ours.samples.codes, columns=DATA.columns))[:, None]
    intercept, slopes, score, _ = lime.explain_instance_with_data(
        scaled, labels, np.linalg.norm(scaled, axis=1), 0, 5, "none", LinearRegression()
    )
    assert list(ours.values) == pytest.approx([intercept, *dict(sorted(slopes)).values()])
    assert ours["fidelity"].value == pytest.approx(score)
    copy = iml_tutor.surrogate(DATA, linear)
    assert list(copy.values) == pytest.approx(list(SLOPES * DATA.std(ddof=0)), abs=1e-9)
    with pytest.raises(TutorError, match="Raise the width"):
        iml_tutor.surrogate(DATA, linear, width=0.01)


def test_a_global_surrogate_copies_a_short_tree():
    assert further.rules(Study("tree", test_size=0))["fidelity"].value == pytest.approx(1)


def test_a_linear_model_is_flipped_by_its_strongest_free_feature():
    goal = linear(DATA)[0] + 2
    for fixed, strongest in [([], "e"), (["e"], "a")]:
        found = iml_tutor.counterfactual(DATA, linear, goal=goal, fixed=fixed)
        moves = found.values.iloc[0] - DATA.iloc[0]
        assert moves.abs().idxmax() == strongest
        assert (linear(found.values) >= goal).all()
        assert (found.values[fixed] == DATA[fixed].iloc[0]).all(axis=None)
    exact = iml_tutor.counterfactual(DATA, linear, goal=goal)["distance(1)"].value
    assert 1 <= exact / (2 / (2 * DATA.e.std(ddof=0))) < 1.3  # up to one step of the grid
    assert iml_tutor.counterfactual(DATA, linear, goal=1e6).values.empty


@pytest.mark.parametrize("data", ["bikes", "loans"])
@pytest.mark.parametrize("model", ["forest", "linear"])
def test_each_is_sound_agrees_with_its_library_and_can_be_shown(data, model):
    features = (
        ("year", "weather", "temp", "humidity")
        if data == "bikes"
        else ("income", "district", "hour", "debt")
    )
    study, few = Study(model, features, 0.02, data=built_in(data)), {"background": 12}
    for calculation in [
        further.estimate(study, "sampling", samples=4, **few),
        further.estimate(study, "kernel", samples=12, **few),
        Interactions(study.shapley(**few)),
        further.ale(study, features[2], grid=3, **few),
        further.surrogate(study, samples=12, width=3, **few),
        further.rules(study, depth=2, **few),
        further.counterfactual(study, **few),
    ]:
        assert_sound(calculation)
        is_sampling = "se(" in str([step.id for step in calculation.steps()])
        assert library_check(calculation).status == ("skipped" if is_sampling else "agrees")
        assert all(text_of(solution(calculation, detail)) for detail in ("all", "summary", "none"))


def test_a_hand_calculation_of_an_ale_carries_its_error():
    given = {"method": "ale", "model": "a*b", "columns": ["a", "b"], "grid": {"a": [0, 2, 4]}}
    calculation = read_problem(given | {"rows": [[1, 1], [2, 2], [3, 5]]}).calculation
    assert calculation["ale(a=4)"].value == 13 - Fraction(11, 3)
    marks = mark(calculation, {"accumulated(a=4)": 14, "local(a=2)": 4}).marks
    assert [each.verdict for each in marks] == ["wrong", "carried"]


def test_surrogates_of_flat_huge_and_gappy_models():
    flat = iml_tutor.surrogate(DATA.assign(c=0.1), lambda d: (d.a + 0.1) - d.a)
    assert (flat["fidelity"].value, flat.check().status) == (1, "agrees")
    assert "c + 1 " in repr(flat)
    gappy = DATA.assign(a=DATA.a.where(DATA.a < 1))
    study = iml_tutor.shapley(gappy, lambda d: 1e9 + d.a.fillna(9)).study
    assert further.rules(study, depth=1).branches[1].text == "a = (gap)"
