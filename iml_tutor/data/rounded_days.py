"""The bike days, in numbers fit for hand arithmetic."""

from collections.abc import Sequence
from functools import cache
from typing import Any

from iml_tutor.data.bikes import load_bikes

Day = dict[str, int]

MEANINGS = {
    "temp": "°C, to the nearest 5",
    "humidity": "%, to the nearest 5",
    "dry": "1 if the sky is clear",
    "late": "1 in 2012, 0 in 2011",
    "work": "1 on a working day",
    "warm": "1 above 15 °C",
    "bikes": "rentals, in hundreds",
}


@cache
def rounded_days() -> list[Day]:
    table = load_bikes()
    assert table.target is not None
    days = []
    for codes, count in zip(table.codes.tolist(), table.target.tolist(), strict=True):
        day = dict(zip(table.names, codes, strict=True))
        days.append(
            {
                "temp": 5 * round(day["temp"] / 5),
                "humidity": 5 * round(day["humidity"] / 5),
                "dry": int(day["weather"] == 0),
                "late": int(day["year"]),
                "work": int(day["workingday"]),
                "warm": int(day["temp"] > 15),
                "bikes": round(count / 100),
            }
        )
    return [day for day in days if day["temp"] > 0 and day["bikes"] > 0]  # no signs to trip over


def column_key(names: Sequence[str]) -> str:
    return "; ".join(f"{name}: {MEANINGS[name]}" for name in names) + "."


def table_entries(method: str, model: str, days: Sequence[Day], names: list[str]) -> dict[str, Any]:
    rows = [[day[name] for name in names] for day in days]
    return {"method": method, "model": model, "columns": names, "rows": rows}
