from importlib.resources import files

import pandas as pd
import pytest

from iml_tutor.core.errors import TutorError
from iml_tutor.data.bikes import day_index, load_bikes


@pytest.fixture(scope="module")
def days():
    return pd.read_csv(files("iml_tutor.datasets") / "bikes.csv", index_col="date")


def test_the_table_has_the_published_totals(days):
    assert len(days) == 731
    assert days["count"].sum() == 3_292_679
    assert days.weather.value_counts().to_dict() == {"clear": 547, "mist": 150, "light rain": 34}


def test_the_rainy_day_is_in_real_units(days):
    day = days.loc["2011-09-07", ["weather", "temp", "humidity", "windspeed", "count"]]
    assert day.tolist() == ["light rain", 20.2, 91.7, 6.5, 1996]


def test_the_calendar_columns_match_the_dates(days):
    dates = pd.to_datetime(days.index)
    assert days.weekday.tolist() == dates.strftime("%a").tolist()
    assert days.year.tolist() == dates.year.tolist()
    winter = (dates.strftime("%m-%d") >= "12-21") | (dates.strftime("%m-%d") <= "03-20")
    assert (days.season == "winter").tolist() == winter.tolist()


def test_the_oddities_are_kept(days):
    assert days.humidity["2011-03-10"] == 0
    assert (days.feel_temp["2012-08-17"], days.temp["2012-08-17"]) == (0, 26)
    assert days["count"]["2012-10-29"] == 22
    assert round(days.temp.corr(days.feel_temp), 2) == 0.99
    assert days.temp[days.season == "winter"].max() == 18.9


def test_the_codes_stand_for_the_file(days):
    table = load_bikes()
    for column, codes in zip(table.columns, table.codes.T, strict=True):
        values = [column.text(code) for code in codes] if column.categories else codes.tolist()
        assert values == days[column.name].astype(str if column.categories else float).tolist()


@pytest.mark.parametrize(
    "text", ["2011-09-07", "2011-9-7", "2011/09/07", "20110907", " 2011.09.07"]
)
def test_a_date_may_be_spelt_in_any_way_that_starts_with_the_year(text):
    assert load_bikes().labels[day_index(text)] == "2011-09-07"


@pytest.mark.parametrize(
    ("text", "remedy"),
    [
        ("2011-09-31", "2011-09-30"),
        ("2013-09-07", "2012-09-07"),
        ("2011-25-03", "2011-03-25"),
        ("07/09/2011", "year first"),
        ("2011111", "year first"),
    ],
)
def test_a_wrong_date_gets_a_remedy(text, remedy):
    with pytest.raises(TutorError, match=remedy):
        day_index(text)
