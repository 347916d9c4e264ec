"""Practice problems in the Shapley values of all rows, and in Shapley importance."""

from random import Random

from iml_tutor.data.rounded_days import column_key, rounded_days, table_entries
from iml_tutor.methods.contract import Draft, Topic
from iml_tutor.methods.shapley.practice import SHAPLEY_HINTS, WITH_WEIGHTS

ROWS = 4
WITH_IMPORTANCE = ("signs-kept", "sum-not-mean")


def draft(random: Random, level: int) -> Draft:
    """Every row must be worked, so only two features act together. Equal weights then do too."""
    names = ["temp", "dry", "late"][: 3 if level == 3 else 2]
    while True:
        days = random.sample(rounded_days(), ROWS)
        temps, dry, *others = ([day[name] for day in days] for name in names)
        # With one repeated temp and an odd number of dry days, mistakes seldom coincide.
        if len(set(temps)) == ROWS - 1 and sum(dry) % 2 and all(0 < sum(c) < ROWS for c in others):
            break
    model = f"{random.randrange(500, 1600, 100)} + {random.randrange(20, 200, 20)}*temp*(1 + dry)"
    model += f" + {random.randrange(1000, 2400, 200)}*late" if level == 3 else ""
    entries, story = table_entries("all-rows", model, days, names), column_key(names)
    if level == 1:
        working = ["v()", "v(temp|1)", "v(dry|1)"]
        return Draft(entries, story, working, ["phi(temp|1)"], ("equal-weights", *WITH_IMPORTANCE))
    results = ["mean_abs_phi(temp)", "mean_abs_phi(dry)"]
    if level == 2:
        working = ["v()", *(f"phi(temp|{row})" for row in range(1, ROWS + 1))]
        return Draft(entries, story, working, results[:1], ("equal-weights", "sign-reversed"))
    # Whether dry comes first or last, its contributions have the same mean size.
    return Draft(entries, story, ["v()"], results, (*WITH_WEIGHTS, "sign-reversed"))


_HINTS = {
    "v": SHAPLEY_HINTS["v"],
    "phi": ["Explain the row after the bar, against all rows.", *SHAPLEY_HINTS["phi"]],
    "mean_abs_phi": [
        "Find the feature's Shapley value for each row.",
        "Drop their signs, and then average.",
    ],
}
TOPICS = {
    "all-rows": Topic(
        "all-days",
        (*WITH_IMPORTANCE, "own-row-left-out"),
        draft,
        _HINTS,
        ["all-rows"],
        builds_on="shapley",
    )
}
