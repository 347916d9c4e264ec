"""Small made-up tables for the lessons. Each is drawn from its recipe with a fixed seed."""

from collections.abc import Callable
from functools import cache, partial

import numpy as np

from iml_tutor.core.errors import choose
from iml_tutor.core.notation import Array
from iml_tutor.data.bikes import bikes
from iml_tutor.data.dataset import Dataset
from iml_tutor.data.table import Column, Table

YES_OR_NO = ("no", "yes")


def wolves(snow_behind_wolves: float, snow_behind_huskies: float) -> Table:
    """Wolves have longer legs and snouts. Snow says only where the photo was taken."""
    random, count = np.random.RandomState(0), 400
    is_wolf = np.arange(count) % 2
    legs = (44 + 7 * is_wolf + random.normal(0, 4, count)).round()
    snout = (11 + 2 * is_wolf + random.normal(0, 1.5, count)).round(1)
    night = random.random_sample(count) < 0.3
    snow = random.random_sample(count) < np.where(is_wolf, snow_behind_wolves, snow_behind_huskies)
    columns = {
        Column("legs", unit="cm"): legs,
        Column("snout", unit="cm"): snout,
        Column("night", YES_OR_NO): night,
        Column("snow", YES_OR_NO): snow,
    }
    return _table(columns, is_wolf, "photo", "animal", ("husky", "wolf"))


def loans() -> Table:
    """The groups earn and owe the same. But past decisions marked down the east, where B lives."""
    random, count = np.random.RandomState(0), 1600
    in_b = random.random_sample(count) < 0.5
    in_east = random.random_sample(count) < np.where(in_b, 0.85, 0.15)
    income, debt = random.normal(45, 10, count).round(), random.uniform(0, 30, count).round()
    age, hour = random.randint(21, 66, count), random.randint(8, 20, count)  # these two never count
    score = (income - 45) / 5 - (debt - 15) / 5 + np.where(in_east, -1.5, 1.5)
    approved = score + random.logistic(0, 0.7, count) > 0
    columns = {
        Column("income", unit="thousands"): income,
        Column("debt", unit="thousands"): debt,
        Column("district", ("west", "east")): in_east,
        Column("group", ("A", "B")): in_b,
        Column("age"): age,
        Column("hour"): hour,
    }
    return _table(columns, approved, "applicant", "loan", ("refused", "approved"))


def _table(
    columns: dict[Column, Array], target: Array, noun: str, name: str, classes: tuple[str, ...]
) -> Table:
    codes, labels = np.column_stack([*columns.values()]), range(1, len(target) + 1)
    return Table(
        tuple(columns),
        codes.astype(float),
        tuple(map(str, labels)),
        1.0 * target,
        noun,
        name,
        classes,
    )


RECIPES: dict[str, tuple[str, Callable[[], Table], str]] = {  # title, recipe, the row to explain
    "wolves": ("made-up photos of wolves and huskies", partial(wolves, 1, 0), "215"),
    "wolves-mended": (
        "made-up photos, with snow behind half of both",
        partial(wolves, 0.5, 0.5),
        "215",
    ),
    "loans": ("made-up loan decisions", loans, "153"),
}
BUILT_IN = ("bikes", *RECIPES)


def built_in(name: str) -> Dataset:
    name = choose(name, BUILT_IN, "built-in table")
    return bikes() if name == "bikes" else _made_up(name)


@cache
def _made_up(name: str) -> Dataset:
    title, recipe, row = RECIPES[name]
    return Dataset(title, recipe(), row, source=name, arguments=("--data", name), is_own=False)
