"""Practice problems in estimating Shapley values from a few orderings."""

from itertools import permutations
from random import Random

from iml_tutor.core.ids import step_id
from iml_tutor.methods.contract import Draft, Topic
from iml_tutor.methods.sampling.calculation import SampledShapley
from iml_tutor.methods.shapley.practice import SHAPLEY_HINTS, game_draft

WITH_THE_ERROR = ("spread-over-n", "root-slip")


def draft(random: Random, level: int) -> Draft:
    entries, story, *_ = game_draft(random, level)
    while True:
        drawn = random.sample(list(permutations(entries["players"])), 4 if level == 3 else 3)
        places = [ordering.index("warm") for ordering in drawn]
        if min(places) == 0 and max(places) > 0:  # only who comes first meets v()
            break
    drawn.append(random.choice(drawn))
    random.shuffle(drawn)
    entries = {**entries, "method": "sampling", "orderings": list(map(list, drawn))}
    if level == 1:
        found = (ordering[: ordering.index("warm")] for ordering in drawn)
        in_order = ([name for name in entries["players"] if name in there] for there in found)
        deltas = dict.fromkeys(step_id("delta", "warm", tail=there) for there in in_order)
        return Draft(entries, story, list(deltas), ["phi(warm)"], WITH_THE_ERROR)
    working = ["phi(warm)", "squares(warm)", "spread(warm)"]
    if level == 3:
        working.remove("squares(warm)")
    return Draft(entries, story, working, ["se(warm)"], ["sign-reversed"])  # a square has no sign


def has_a_telling_mean(estimate: SampledShapley) -> bool:
    """A whole number keeps the squares whole, and one far from 0 shows a reversed sign."""
    phi = estimate["phi(warm)"].value
    return phi % 1 == 0 and not -2 < phi < 2


_HINTS = {
    "delta": SHAPLEY_HINTS["delta"],
    "phi": [
        "In each drawn ordering, find what the player adds to those who came before it.",
        "Average those numbers. An ordering that was drawn twice counts twice.",
    ],
    "squares": [
        "In each drawn ordering, take the player's contribution minus its estimate.",
        "Square each of those, and add up.",
    ],
    "spread": [
        "Add up the squared distances of the player's contributions from its estimate.",
        "Divide by one less than the number of orderings, and take the root.",
    ],
    "se": ["Divide the spread by the root of the number of orderings."],
}
TOPICS = {
    "sampling": Topic(
        "sampling",
        ("repeat-dropped", "over-all-orderings", *WITH_THE_ERROR),
        draft,
        _HINTS,
        ["sampling"],
        has_a_telling_mean,
        builds_on="game",
    )
}
