"""All names and numbers here are made up."""

import numpy as np
import pandas as pd
import pytest

from iml_tutor.data.anonymity import without_identities
from iml_tutor.data.frames import from_frame, to_frame

FIRST = ["Ann", "Bo", "Cyd", "Dee", "Eli", "Fay", "Gus", "Hal", "Ida", "Jo"]
FULL = [f"{first} {last}son" for last in FIRST for first in FIRST]
WORDS = [a + b.lower() + c.lower() for a in FIRST for b in FIRST for c in FIRST]
RANDOM = np.random.default_rng(0)


def table_with(title, values, rows):
    return from_frame(pd.DataFrame({title: (list(values) * rows)[:rows]}), None).table


@pytest.mark.parametrize(
    ("title", "values", "rows"),
    [
        ("name", FIRST[:2], 8),
        ("Name of student", FIRST, 5000),
        ("lastName", FIRST[:4], 8),
        ("teacher", FIRST[:3], 5000),
        ("referred_by", FIRST, 200),
        ("x", FIRST, 8),
        ("x", FIRST, 40),
        ("x", FULL[:4], 8),
        ("x", FULL[:40], 5000),
        ("x", WORDS, 5000),
        ("x", WORDS[:40], 200),
        ("x", ["none"] * 960 + WORDS[:40], 1000),
        ("x", [None] * 50 + FULL[:3], 53),
        ("type", ["none", "ann@example.org"], 8),
        ("x", ["+1 (555) 010-0001", "555-010-0002"], 8),
        ("home address", ["1 Elm St", "2 Oak St", "3 Ash St"], 30),
        ("customer_id", [7, 3, 9, 5], 8),
        ("customerid", range(100, 140), 5000),
        ("patient", range(100, 140), 200),
        ("ticket", RANDOM.permutation(900) + 100, 900),
        ("phone (home)", [5550101, 5550177, np.nan], 9),
        ("x", [5550100123, 5550100987, 5550100456], 9),
        ("date_of_birth", pd.to_datetime(["1980-02-03", "1991-04-05"]), 8),
    ],
)
def test_identifying_values_are_hidden_from_readers_and_not_from_the_model(title, values, rows):
    table = table_with(title, values, rows)
    (column,) = without_identities(table).columns
    assert {*map(column.text, table.codes[:, 0])} - {"(gap)"} == {"(hidden)"}
    assert to_frame([column], table.codes).equals(to_frame(table.columns, table.codes))


@pytest.mark.parametrize(
    ("title", "values", "rows"),
    [
        ("x", ["red", "green", "blue", "grey"], 8),
        ("x", WORDS[:50], 5000),
        ("cut", ["Very Good", "Very Bad", "Fair", "Ideal"], 8),
        ("shipping", ["First Class", "Second Class", "Same Day"], 500),
        ("city", ["New York", "San Jose", "Las Vegas", "El Paso", "Reno"], 8),
        ("country", WORDS[:150], 5000),
        ("product_name", FULL[:20], 100),
        ("customer type", ["new", "old", "vip"], 8),
        ("student", ["Yes", "No"], 8),
        ("has_name", [True, False], 8),
        ("phone", ["none", "mobile", "landline"], 100),
        ("bracket", ["10000-20000", "20000-30000", "30000-40000"], 100),
        ("age", [23, 61, 35, 47, 52, 19, 70, 44], 8),
        ("x", range(1, 41), 40),
        ("price", RANDOM.integers(100_000, 999_999, 5000), 5000),
        ("revenue", RANDOM.integers(10**7, 10**10, 100), 100),
        ("account_balance", RANDOM.integers(10**5, 10**6, 100), 100),
        ("calls_per_customer", range(9), 100),
        ("age of driver", range(20, 60), 100),
        ("number_of_rooms", range(1, 7), 8),
        ("store_id", range(5), 100),
        ("phone_calls", range(40), 100),
        ("sold", pd.date_range("2020-01-01", periods=8), 8),
    ],
)
def test_ordinary_values_stay_readable(title, values, rows):
    table = table_with(title, values, rows)
    assert without_identities(table).columns == table.columns
