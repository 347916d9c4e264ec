from iml_tutor.data.groups import grouped
from iml_tutor.methods.registry import library_check
from iml_tutor.methods.shapley import calculation as shapley_module
from iml_tutor.methods.shapley.calculation import Shapley
from iml_tutor.methods.shapley.prediction_games import BackgroundGame
from iml_tutor.study import Study
from tests.support import THREE_FEATURES, FunctionModel, explain, table_of


def test_wrong_weights_are_caught(monkeypatch):
    monkeypatch.setattr(shapley_module, "shapley_weight", lambda *counts: 1 / 4)
    assert library_check(explain("shapley", Study(features=THREE_FEATURES))).status == "disagrees"


def test_shap_sees_differences_that_it_would_take_for_rounding():
    table = table_of([[1.7e9, 1e-10], [1.7e9 + 60, 2e-10]])
    model = FunctionModel(lambda seconds, tiny: (seconds - 1.7e9) * tiny * 1e10)
    game = BackgroundGame(model, table_of([[1.7e9 + 120, 5e-10]]), grouped(table), table)
    check = library_check(Shapley(game))
    assert check.status == "agrees"
    assert min(check.theirs) > 50
