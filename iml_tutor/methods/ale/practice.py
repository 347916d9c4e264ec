"""Practice problems in accumulated local effects."""

from itertools import accumulate, pairwise
from random import Random

from iml_tutor.data.rounded_days import Day, column_key, rounded_days, table_entries
from iml_tutor.methods.contract import Draft, Topic


def _days_between(random: Random, edges: list[int], counts: list[int]) -> list[Day]:
    """So many for each interval, with a dry day and another where there is room for both."""
    days = []
    for (lower, upper), count in zip(pairwise(edges), counts, strict=True):
        inside = [day for day in rounded_days() if lower < day["temp"] <= upper]
        for dry in random.sample([0, 1, 1], count):
            days.append(random.choice([day for day in inside if day["dry"] == dry]))
    return sorted(days, key=lambda day: day["temp"])


def _edges(random: Random, intervals: int) -> list[int]:
    """Each interval holds some days' temp, and so does an inner edge itself."""
    while True:
        widths = [random.randint(5, 13) for _ in range(intervals)]
        edges = list(accumulate(widths, initial=random.randint(0, 12)))
        if edges[-2] < 30 and any(edge % 5 == 0 for edge in edges[1:-1]):
            return edges


def draft(random: Random, level: int) -> Draft:
    edges = _edges(random, 2 if level == 1 else 3)
    counts = random.choice([[2, 2], [2, 3], [3, 2]])  # a mean of one would be a mere copy
    if level > 1:
        counts = random.sample([1, 2, 2], 3)
    names = ["temp", "dry"]
    model = f"{random.randint(5, 15)} + {random.randint(2, 9)}*temp"
    model += f" + {random.randint(2, 9)}*temp*dry"
    if level == 3:
        names.append("work")
        model += f" - {random.randint(2, 6)}*work*max(temp - {edges[1]}, 0)"
    days = _days_between(random, edges, counts)
    points = [f"temp={edge}" for edge in edges[1:]]
    local = [f"local({point})" for point in points]
    working = {
        1: ["effect(1)", *local, f"accumulated({points[-1]})", "centre"],
        2: [*local, "centre"],
        3: ["centre"],
    }[level]
    results = [f"ale({point})" for point in (points[-2:] if level == 3 else points[-1:])]
    entries = table_entries("ale", model, days, names) | {"grid": {"temp": edges}}
    return Draft(entries, column_key(names), working, results)


_MISTAKES = (
    "every-row-moved",
    "sum-not-mean",
    "not-accumulated",
    "not-centred",
    "other-centre",
    "edge-row-above",
)
_HINTS = {
    "effect": ["Predict the row at its interval's upper edge, and subtract that at the lower."],
    "local": [
        "Take only the rows whose own `temp` lies in this interval.",
        "For each, take the prediction at the upper edge minus that at the lower. Average.",
    ],
    "accumulated": ["Start with 0 at the lowest edge, and add each local effect up to this edge."],
    "centre": [
        "Find the accumulated effect at every edge. At the lowest it is 0.",
        "Give each row the mean of those at its interval's two edges. Average over the rows.",
    ],
    "ale": ["Add up the local effects as far as this edge.", "Subtract `centre` from that sum."],
}
TOPICS = {"ale": Topic("ale", _MISTAKES, draft, _HINTS, ["ale"])}
