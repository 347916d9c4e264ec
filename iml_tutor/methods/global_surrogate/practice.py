"""Practice problems with a global surrogate."""

from fractions import Fraction
from random import Random

from iml_tutor.data.rounded_days import table_entries
from iml_tutor.data.whole_days import whole_column_key, whole_days
from iml_tutor.methods.contract import Draft, Topic
from iml_tutor.methods.global_surrogate.calculation import GlobalSurrogate

NAMES = ["temp", "late", "bikes"]
MISTAKES_IN_THE_FIDELITY = ("judged-on-target", "share-missed", "not-squared")


def draft(random: Random, level: int) -> Draft:
    while True:
        days = random.sample(whole_days(), 6 if level == 3 else 5)
        base, slope, boost = random.randint(2, 29), random.randint(1, 3), random.randint(10, 24)
        if sum(slope * day["temp"] + boost * day["late"] for day in days) % len(days) == 0:
            break  # the mean prediction is whole
    model = f"{base} + {slope}*temp + {boost}*late".replace(" 1*", " ")
    entries = table_entries("global-surrogate", model, days, NAMES)
    entries |= {"target": "bikes", "depth": 2 if level == 3 else 1}
    story, rules = whole_column_key(NAMES), ["rule(1)", "rule(2)"]
    if level == 1:
        return Draft(entries, story, ["prediction(1)"], rules, MISTAKES_IN_THE_FIDELITY)
    working = [*rules, "misses", "variation"] if level == 2 else ["misses"]
    return Draft(entries, story, working, ["fidelity"])


def suits_hand_arithmetic(surrogate: GlobalSurrogate) -> bool:
    """Whole numbers up to the last division, and rules that miss enough to be worth judging."""
    are_whole = all(Fraction(value).denominator == 1 for value in surrogate.values)
    return are_whole and surrogate.fidelity.step.value < 0.97


_HINTS = {
    "prediction": ["Put that row's values into the formula."],
    "rule": [
        "Find the rows that meet the rule's condition.",
        "Predict each of them with the model, and average those predictions.",
    ],
    "misses": [
        "Each rule predicts the mean of the model's predictions for its own rows.",
        "For each row, square the model's prediction minus its rule's. Add those up.",
    ],
    "variation": [
        "Average the model's predictions over all rows.",
        "For each row, square its prediction minus that mean. Add those up.",
    ],
    "fidelity": [
        "`variation` adds up each prediction's squared difference from the mean prediction.",
        "Divide `misses` by `variation`, and take that from 1.",
    ],
}
_MISTAKES = ("fitted-to-target", "boundary-row", *MISTAKES_IN_THE_FIDELITY)
TOPICS = {
    "global-surrogate": Topic(
        "surrogates", _MISTAKES, draft, _HINTS, ["rules"], suits_hand_arithmetic, 0.02
    )
}
