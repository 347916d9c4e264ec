"""Practice problems in partial dependence."""

from random import Random

from iml_tutor.data.rounded_days import column_key, rounded_days, table_entries
from iml_tutor.methods.contract import Draft, Topic


def draft(random: Random, level: int) -> Draft:
    days = random.sample(rounded_days(), 4 if level == 1 else 5)
    while len({day["temp"] for day in days}) < len(days) - 1:
        days = random.sample(rounded_days(), len(days))
    names = ["temp", "dry", "late", "work"][: 4 if level == 3 else 3]
    pair = "late*work" if level == 3 else "dry*late"
    model = f"{random.randint(5, 45)} + temp + temp*dry + {random.randint(8, 24)}*{pair}"
    temps = sorted({day["temp"] for day in random.sample(days, 1 if level == 1 else 2)})
    if level > 1 and len(temps) == 1:
        temps.append(temps[0] + 10)
    # Rows that have the value already go last, so that the first steps change something.
    days.sort(key=lambda day: day["temp"] == temps[0])
    grid = {"temp": temps} | ({"dry": [1]} if level == 3 else {})
    points = [f"temp={temp}{',dry=1' if level == 3 else ''}" for temp in temps]
    working = [f"ice({row}|{points[0]})" for row in range(1, 4 - level)]
    entries = table_entries("pdp", model, days, names) | {"grid": grid}
    return Draft(entries, column_key(names), working, [f"pd({point})" for point in points])


_HINTS = {
    "ice": ["Take that one row, put in the forced value, keep its other values, and predict."],
    "pd": [
        "Put the forced value into *every* row, whatever it held.",
        "Predict each changed row, then average the predictions.",
    ],
}
TOPICS = {
    "pdp": Topic(
        "partial-dependence",
        ("filtered-rows", "not-forced", "average-row", "single-row"),
        draft,
        _HINTS,
        ["pdp"],
    )
}
