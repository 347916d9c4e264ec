import pytest

from iml_tutor.methods.registry import library_check
from iml_tutor.models.builtin_names import MODELS
from iml_tutor.study import Study
from tests.support import THREE_FEATURES, explain

FEATURES = ("season", "year", "weather", "temp", "feel_temp", "humidity")
WARMTH = {"warmth": ["temp", "feel_temp"]}


@pytest.mark.parametrize("model", MODELS)
def test_the_libraries_agree_for_every_model(model):
    study = Study(model, FEATURES)
    for calculation in [
        explain("shapley", study),
        explain("shapley", study, row="2012-07-04", groups=WARMTH, background=120, by="orderings"),
        explain("all-rows", Study(model, THREE_FEATURES), background=10),
        explain("importance", study, repeats=3),
        explain("importance", study, repeats=2, loss="r2", groups=WARMTH, on="train"),
        explain("importance", study, repeats=2, loss="mse"),
        explain("pdp", study, forced=["season"]),
        explain("pdp", study, forced=["temp"], grid=4, ice=True, background=20),
        explain("pdp", study, forced=["humidity", "weather"], grid=4),
    ]:
        check = library_check(calculation)
        assert check.status == "agrees", check
        assert len(check.theirs) == len(check.ours) > 3
