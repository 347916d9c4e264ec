"""Practice problems in Tree SHAP: small trees whose shares end after a few decimals."""

from random import Random
from typing import Any, TypeAlias

from iml_tutor.data.rounded_days import Day, rounded_days
from iml_tutor.methods.contract import Draft, Topic
from iml_tutor.methods.shapley.practice import (
    SHAPLEY_HINTS,
    WITH_WEIGHTS,
    has_easy_worths,
    phi_ids,
    worth_ids,
)

Shape: TypeAlias = tuple[str, list[int], "Shape", "Shape"] | None
"""A feature, thresholds to choose from, and the two branches. None is a leaf."""

_DAMP: Shape = ("humidity", [60, 65, 70], None, None)
# temp comes twice, or following the row's own path would be the same as one ordering.
_WARM: Shape = ("late", [0], ("temp", [20, 25], None, None), _DAMP)
SHAPES: dict[int, Shape] = {
    1: ("temp", [10, 15, 20], _DAMP, _DAMP),
    2: ("temp", [10, 15], None, _WARM),
    3: ("temp", [10, 15], ("late", [0], None, None), _WARM),
}
EASY_TO_DIVIDE = (4, 5, 10, 20, 25)


def _ways(shape: Shape, samples: int) -> list[int]:
    """How many samples may say yes, so that every split below can be made too."""
    if shape is None:
        return [samples]
    *_, yes, no = shape
    shares = range(1, samples) if samples in EASY_TO_DIVIDE else ()
    return [count for count in shares if _ways(yes, count) and _ways(no, samples - count)]


def drawn_tree(random: Random, level: int) -> dict[str, Any]:
    def grown(shape: Shape, days: list[Day], samples: int) -> dict[str, Any]:
        if shape is None:
            mean = sum(day["bikes"] for day in random.sample(days, samples)) / samples
            return {"value": 100 * round(mean), "samples": samples}
        name, thresholds, yes, no = shape
        threshold, count = random.choice(thresholds), random.choice(_ways(shape, samples))
        return {
            "split": f"{name} <= {threshold}",
            "yes": grown(yes, [day for day in days if day[name] <= threshold], count),
            "no": grown(no, [day for day in days if day[name] > threshold], samples - count),
        }

    return grown(SHAPES[level], rounded_days(), 25)


def draft(random: Random, level: int) -> Draft:
    names = ["temp", "humidity"] if level == 1 else ["temp", "late", "humidity"]
    explained = random.choice(rounded_days())
    entries = {
        "method": "treeshap",
        "instance": {name: explained[name] for name in names},
        "tree": drawn_tree(random, level),
    }
    story = "Each leaf holds the mean rentals of some real days" + (
        "; late is 1 in 2012" if level > 1 else ""
    )
    if level == 1:
        return Draft(
            entries,
            f"{story}.",
            worth_ids(names)[:3],
            ["delta(temp|)"],
            (*WITH_WEIGHTS, "own-path-only"),
        )
    working = worth_ids(names) if level == 2 else ["v()"]
    return Draft(entries, f"{story}.", working, phi_ids(names[:level]))


_HINTS = SHAPLEY_HINTS | {
    "v": [
        "At a split on a player in the coalition, follow the explained row.",
        "At any other split take both branches, each times its share of the samples.",
    ],
}
TOPICS = {
    "treeshap": Topic(
        "tree-shap",
        ("even-split", "own-path-only"),
        draft,
        _HINTS,
        ["tree-shap"],
        has_easy_worths,
        builds_on="game",
    )
}
