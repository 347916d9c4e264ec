"""Practice problems with a local surrogate.

The samples come in pairs, one colder and one as much warmer than the explained day. The two of a
pair weigh the same, so least squares comes down to a weighted mean of the pairs' own slopes.
"""

from fractions import Fraction
from random import Random

from iml_tutor.core.notation import Number, rounded
from iml_tutor.core.steps import Step
from iml_tutor.data.rounded_days import column_key, rounded_days, table_entries
from iml_tutor.marking.answers import Reworking
from iml_tutor.methods.contract import Draft, Topic
from iml_tutor.methods.surrogate.calculation import LocalSurrogate

NAMES = ["temp", "humidity"]
TEMP_STEP = 5


def draft(random: Random, level: int) -> Draft:
    reach, temp_step, sides = TEMP_STEP, TEMP_STEP, [-1, 1]
    if level == 1:  # no slope is asked for, so a pair need not be two steps apart
        reach, temp_step = random.randrange(5, 25, 5), random.choice([2, 4, 5, 10, 20, 25])
        random.shuffle(sides)
    day = random.choice([d for d in rounded_days() if d["temp"] > reach and d["humidity"] > 0])
    by_gap = {abs(other["humidity"] - day["humidity"]): other for other in rounded_days()}
    gaps = random.sample(sorted(gap for gap in by_gap if gap <= 30), 3 if level == 3 else 2)
    samples = [
        by_gap[gap] | {"temp": day["temp"] + side * reach} for gap in sorted(gaps) for side in sides
    ]
    model = f"{random.randint(5, 25)} + temp*(100 - humidity)/{random.choice([5, 10, 20, 25])}"
    entries = table_entries("surrogate", model, samples, NAMES) | {
        "instance": {name: day[name] for name in NAMES},
        "scale": {"temp": temp_step, "humidity": random.choice([4, 5, 10, 20, 25])},
        "width": random.randint(1, 6 if level == 1 else 4),
    }
    if level == 1:
        working = ["offset(3|temp)", "offset(3|humidity)", "distance(3)"]
        idle = ["unweighted-fit", "slope-per-unit"]
        return Draft(entries, column_key(NAMES), working, ["closeness(3)"], idle)
    # All the weights or none: a slope can be carried only from the whole set of them.
    working = [f"closeness({n})" for n in range(1, 5)] if level == 2 else ["prediction(1)"]
    story = f"{column_key(NAMES)} Each pair of rows has a slope for temp; take their weighted mean."
    return Draft(entries, story, working, ["slope(temp)"])


def suits_hand_arithmetic(surrogate: LocalSurrogate) -> bool:
    """Whoever rounds the distances or the weights on the way still gets the same two decimals."""
    samples = range(len(surrogate.samples))
    distances = [surrogate.distance(sample) for sample in samples]
    weights = [surrogate.closeness(sample) for sample in samples]
    if min(weight.value for weight in weights) < 0.1:  # such a sample would be there for nothing
        return False

    def survives(step: Step, parts: list[Step], decimals: int) -> bool:
        own: dict[str, Number] = {p.id: Fraction(rounded(p.value, decimals)) for p in parts}
        return rounded(Reworking(own, surrogate.stages)(step)[0], 2) == rounded(step.value, 2)

    slope = surrogate.slopes[0]
    return all(survives(weight, distances, 2) for weight in weights) and all(
        survives(slope, parts, decimals)
        for parts, decimals in [(weights, 2), (weights, 3), (distances, 2)]
    )


_MISTAKES = (
    "unweighted-fit",
    "unscaled-offsets",
    "slope-per-unit",
    "root-forgotten",
    "manhattan-distance",
    "other-kernel",
)
_HINTS = {
    "prediction": ["Put that row's values into the formula."],
    "offset": ["Take the sample's value minus the explained one, and divide by the column's step."],
    "distance": ["Square the sample's two offsets, add them, and take the root."],
    "closeness": [
        "Find the sample's offsets, in steps, and from them its distance.",
        "Divide the distance by the width, square, halve, and take exp of minus that.",
    ],
    "slope": [
        "Rows 1 and 2 are two steps apart: their slope is (`prediction(2)` − `prediction(1)`) / 2.",
        "Multiply each pair's slope by its weight, add up, and divide by the sum of those weights.",
    ],
}
TOPICS = {
    "surrogate": Topic(
        "surrogates", _MISTAKES, draft, _HINTS, ["surrogate"], suits_hand_arithmetic, 0.02
    )
}
