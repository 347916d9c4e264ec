import numpy as np
import pytest

from iml_tutor.data.groups import grouped
from iml_tutor.methods import shapley as shapley_module
from iml_tutor.methods.registry import library_check
from iml_tutor.methods.shapley.calculation import Shapley
from iml_tutor.methods.shapley.prediction_games import BackgroundGame
from iml_tutor.models.builtin_names import MODELS
from iml_tutor.study import Study
from tests.support import THREE_FEATURES, FunctionModel, table_of

FEATURES = ("season", "year", "weather", "temp", "feel_temp", "humidity")
WARMTH = {"warmth": ["temp", "feel_temp"]}


@pytest.mark.parametrize("model", MODELS)
def test_the_libraries_agree_for_every_model(model):
    study = Study(model, FEATURES)
    for calculation in [
        study.shapley(),
        study.shapley("2012-07-04", groups=WARMTH, background=120, by="orderings"),
        Study(model, THREE_FEATURES).all_rows(background=10),
        study.importance(repeats=3),
        study.importance(repeats=2, loss="r2", groups=WARMTH, on="train"),
        study.importance(repeats=2, loss="mse"),
        study.pdp(["season"]),
        study.pdp(["temp"], grid=4, ice=True, background=20),
        study.pdp(["humidity", "weather"], grid=4),
    ]:
        check = library_check(calculation)
        assert check.status == "agrees", check
        assert len(check.theirs) == len(check.ours) > 3


def test_wrong_weights_are_caught(monkeypatch):
    monkeypatch.setattr(shapley_module, "shapley_weight", lambda *counts: 1 / 4)
    assert library_check(Study(features=THREE_FEATURES).shapley()).status == "disagrees"


def test_a_wrong_value_among_all_rows_is_caught():
    result = Study("tree").all_rows(background=10)
    result.values[result.examples[1], 1] += 0.001
    assert library_check(result).status == "disagrees"


def test_other_shuffles_are_caught():
    importance = Study("tree").importance()
    importance.seed += 1
    assert library_check(importance).status == "disagrees"


@pytest.mark.parametrize("error", [1e-4, np.nan, np.inf])
def test_a_slightly_wrong_point_is_caught(error):
    dependence = Study("tree").pdp(["temp"])
    assert dependence.decimals == 2
    dependence.values[3] += error
    assert library_check(dependence).status == "disagrees"


def test_shap_sees_differences_that_it_would_take_for_rounding():
    table = table_of([[1.7e9, 1e-10], [1.7e9 + 60, 2e-10]])
    model = FunctionModel(lambda seconds, tiny: (seconds - 1.7e9) * tiny * 1e10)
    game = BackgroundGame(model, table_of([[1.7e9 + 120, 5e-10]]), grouped(table), table)
    check = library_check(Shapley(game))
    assert check.status == "agrees"
    assert min(check.theirs) > 50
