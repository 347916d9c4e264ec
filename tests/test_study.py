"""The default forest shows what is known about it, and the options mean what they say."""

import numpy as np
import pytest
from sklearn.model_selection import train_test_split

from iml_tutor.study import Study
from tests.support import explain

ALL_DAYS = Study(test_size=0)


def test_the_split_is_scikit_learns():
    study = Study(seed=3)
    training, held_out = train_test_split(study.table.labels, test_size=0.25, random_state=3)
    assert (list(study.training.labels), list(study.held_out.labels)) == (training, held_out)


def test_the_background_is_drawn_from_the_training_rows():
    study = Study()
    assert sorted(study.training.labels) == list(study.background().labels)
    assert len(set(study.background(50).labels) & set(study.training.labels)) == 50


def test_the_famous_error_is_that_on_the_training_days():
    assert 170 < explain("importance", ALL_DAYS, repeats=1)["loss"].value < 178
    assert 465 < explain("importance", Study(), repeats=1)["loss"].value < 538
    assert 570 < explain("importance", Study("linear", test_size=0), repeats=1)["loss"].value < 590


def test_year_then_temp_lead_the_drop_in_r2():
    importance = explain("importance", ALL_DAYS, loss="r2")
    names = [group.name for group in importance.ranking]
    assert names[:2] == ["year", "temp"]
    assert set(names[2:5]) == {"season", "humidity", "feel_temp"}
    assert importance["importance(year)"].value == pytest.approx(0.58, abs=0.02)
    assert 0.40 < importance["importance(temp)"].value < 0.49


def test_the_pdp_of_season_is_not_the_mean_by_season():
    table = ALL_DAYS.table
    predictions = ALL_DAYS.model.predict(table.codes)
    by_season = [predictions[table.codes[:, 0] == code].mean() for code in range(4)]
    assert explain("pdp", ALL_DAYS, forced=["season"]).values == pytest.approx(
        [4058, 4496, 4547, 4890], abs=20
    )
    assert by_season == pytest.approx([2635, 5028, 5636, 4701], abs=20)


def test_temp_climbs_to_a_plateau_and_humidity_falls_late():
    cold, mild, *plateau, hot = explain(
        "pdp", ALL_DAYS, forced=["temp"], at=[["0", "10", "17", "22", "26", "32"]]
    ).values
    assert cold < mild < min(plateau) - 500
    assert np.ptp(plateau) < 150 < min(plateau) - hot
    dry, middling, damp = explain(
        "pdp", ALL_DAYS, forced=["humidity"], at=[["30", "55", "90"]]
    ).values
    assert abs(dry - middling) < 100 < 500 < middling - damp


def test_the_rainy_day_is_pushed_down_by_humidity_year_and_rain():
    shapley = explain("shapley", ALL_DAYS)
    assert shapley["v()"].value == pytest.approx(4510, abs=20)
    assert shapley["prediction"].value == pytest.approx(2400, abs=200)
    names = [shapley.game.players[player] for player in np.argsort(shapley.values)]
    assert set(names[:3]) == {"humidity", "year", "weather"}
    assert names[-1] == "temp"


@pytest.mark.parametrize("model", ["forest", "linear", "tree", "boosting", "neural"])
def test_every_model_beats_guessing_the_mean(model):
    assert explain("importance", Study(model), loss="r2", repeats=1)["loss"].value < 0.3
