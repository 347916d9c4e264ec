"""The bike days to the whole degree and per cent, for problems that fives would make too alike."""

from collections.abc import Sequence
from functools import cache

from iml_tutor.data.bikes import load_bikes
from iml_tutor.data.rounded_days import MEANINGS, Day


@cache
def whole_days() -> list[Day]:
    table = load_bikes()
    assert table.target is not None
    columns = {"temp": "temp", "humidity": "humidity", "late": "year", "work": "workingday"}
    places = {name: table.names.index(column) for name, column in columns.items()}
    days = [
        {name: round(codes[place]) for name, place in places.items()}
        | {"bikes": round(count / 100)}
        for codes, count in zip(table.codes.tolist(), table.target.tolist(), strict=True)
    ]
    return [day for day in days if min(day["temp"], day["humidity"], day["bikes"]) > 0]


def whole_column_key(names: Sequence[str]) -> str:
    meanings = MEANINGS | {"temp": "°C", "humidity": "%"}
    return "; ".join(f"{name}: {meanings[name]}" for name in names) + "."
