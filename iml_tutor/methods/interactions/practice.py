"""Practice problems in Shapley interaction values."""

from random import Random

from iml_tutor.methods.contract import Draft, Topic
from iml_tutor.methods.interactions.calculation import Interactions
from iml_tutor.methods.shapley.practice import SHAPLEY_HINTS, WITH_WEIGHTS, game_draft

ONLY_IN_MAIN = (*WITH_WEIGHTS, "sign-reversed", "main-alone")


def draft(random: Random, level: int) -> Draft:
    entries, story, *_ = game_draft(random, level)
    entries = {**entries, "method": "interactions"}
    pairs = ["interaction(warm,dry)", "interaction(warm,late)"]
    idle = [] if level == 3 else ["equal-pair-weights"]  # among three players they are equal
    if level == 2:
        return Draft(entries, story, ["phi(warm)", *pairs], ["main(warm)"], idle)
    if level == 1:
        working, pairs = ["synergy(warm,dry|)", "synergy(warm,dry|late)"], pairs[:1]
    else:
        working = ["pair_weight(1)"]
    return Draft(entries, story, working, pairs, [*idle, *ONLY_IN_MAIN])


def has_no_idle_pair(result: Interactions) -> bool:
    return all(result.interaction(0, other).value for other in (1, 2))


_HINTS = {
    "phi": SHAPLEY_HINTS["phi"],
    "synergy": [
        "Start from the coalition after the bar. What does one add with the other, and without?",
        "It is the worth with both, minus that with each alone, plus that with neither.",
    ],
    "pair_weight": [
        "Count the pair as one player, so that there is one player fewer.",
        "Take (players before)! × (players after)! / (all players)!, and halve it.",
    ],
    "interaction": [
        "Find the pair's synergy beside each coalition of the others, the empty one too.",
        "Give each Shapley's weight, with the pair as one player. Add up, and halve.",
    ],
    "main": ["Take the player's Shapley value, minus its interaction with each of the others."],
}
_MISTAKES = (
    *("synergy-reversed", "neither-dropped", "not-halved"),
    *("pair-alone", "equal-pair-weights", "main-alone"),
)
TOPICS = {
    "interactions": Topic(
        "sampling", _MISTAKES, draft, _HINTS, ["interactions"], has_no_idle_pair, builds_on="game"
    )
}
