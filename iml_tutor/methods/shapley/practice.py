"""Practice problems in Shapley values: of a game, and of a prediction."""

from collections.abc import Sequence
from fractions import Fraction
from functools import cache
from itertools import combinations
from random import Random

from iml_tutor.core.notation import is_short_decimal
from iml_tutor.data.rounded_days import column_key, rounded_days, table_entries
from iml_tutor.methods.contract import Draft, Topic
from iml_tutor.methods.shapley.calculation import Shapley

LARGEST_DENOMINATOR = 60


WITH_WEIGHTS = (
    "equal-weights",
    "factorial-slip",
    "empty-coalition-dropped",
    "one-ordering",
    "feature-alone",
    "leave-one-out",
)


def subsets(names: Sequence[str]) -> list[tuple[str, ...]]:
    return [subset for size in range(len(names) + 1) for subset in combinations(names, size)]


def worth_ids(names: Sequence[str]) -> list[str]:
    return [f"v({','.join(subset)})" for subset in subsets(names)]


def phi_ids(names: Sequence[str]) -> list[str]:
    return [f"phi({name})" for name in names]


def prediction_draft(random: Random, level: int) -> Draft:
    names = ["temp", "dry", "late"]
    while True:
        *days, explained = random.sample(rounded_days(), 3 if level == 2 else 5)
        temp, dry, late = (sum(day[name] != explained[name] for day in days) for name in names)
        # Each player must change something; and of two rows, few patterns show every mistake.
        if min(temp, dry, late) and (level != 2 or (temp, dry + late) == (2, 3)):
            break
    model = f"{random.randrange(500, 1600, 100)} + {random.choice([40, 50, 60])}*temp"
    model += "*(1 + dry)*(1 + late)"  # all three act together, or equal weights would be right
    entries = table_entries("shapley", model, days, names)
    entries["instance"] = {name: explained[name] for name in names}
    if level == 1:
        return Draft(
            entries,
            column_key(names),
            ["v()", "v(temp)", "v(temp,dry)", "delta(dry|temp)"],
            ["delta(temp|)"],
            WITH_WEIGHTS,
        )
    if level == 2:
        return Draft(
            entries, column_key(names), [*worth_ids(names), "weight(1)"], phi_ids(names[:2])
        )
    return Draft(entries, column_key(names), ["v()"], phi_ids(names))


@cache
def _rentals_with(names: tuple[str, ...], present: tuple[str, ...]) -> list[int]:
    days = rounded_days()
    return [d["bikes"] for d in days if all(d[name] == (name in present) for name in names)]


def game_draft(random: Random, level: int) -> Draft:
    names = ("warm", "dry", "late", "work")[: 4 if level == 3 else 3]
    worth = {",".join(s): random.choice(_rentals_with(names, s)) for s in subsets(names)}
    story = (
        "A coalition is worth the rentals, in hundreds, of one real day that had just its traits "
        "(late is 2012)."
    )
    deltas = [f"delta(warm|{','.join(others)})" for others in subsets(names[1:])]
    working = {
        1: ["weight(0)", "weight(1)", *deltas],
        2: ["weight(1)", *deltas[1:3]],
        3: ["weight(1)"],
    }[level]
    entries = {"method": "game", "players": list(names), "worth": worth}
    return Draft(entries, story, working, phi_ids(names if level == 2 else names[:2]))


def has_easy_worths(shapley: Shapley) -> bool:
    """Short decimals throughout, but for thirds where weights come in."""
    steps = [*shapley.steps("summary"), *map(shapley.game.worth, shapley.game.coalitions)]
    return all(
        Fraction(step.value).denominator <= LARGEST_DENOMINATOR
        if step.kind in ("weight", "phi")
        else is_short_decimal(Fraction(step.value), 2)
        for step in steps
    )


SHAPLEY_HINTS = {
    "v": [
        "The players in the coalition get the explained row's values, in every background row.",
        "The others keep each row's own values. Predict each row, and average.",
    ],
    "delta": ["Take the worth with the player, minus the worth without it."],
    "weight": [
        "In what share of all orderings does a player find exactly one given coalition waiting?",
        "It is (players before)! × (players after)! / (all players)!, and 0! = 1.",
    ],
    "phi": [
        "For each coalition without this player, the empty one too, find what the player adds.",
        "Multiply each by the weight for that coalition's size, and add up.",
    ],
}
_OF_GAMES = (*WITH_WEIGHTS, "sign-reversed", "zero-baseline")
_OF_PREDICTIONS = ("absent-as-mean", "absent-as-zero", "matching-rows-only", "zero-baseline")
TOPICS = {
    "game": Topic(
        "fair-shares", _OF_GAMES, game_draft, SHAPLEY_HINTS, ["shapley"], has_easy_worths
    ),
    "shapley": Topic(
        "shapley",
        _OF_PREDICTIONS,
        prediction_draft,
        SHAPLEY_HINTS,
        ["worths", "shapley"],
        has_easy_worths,
        builds_on="game",
    ),
}
