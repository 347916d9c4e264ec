"""Practice problems in Kernel SHAP."""

from fractions import Fraction
from random import Random

from iml_tutor.core.notation import is_short_decimal
from iml_tutor.methods.contract import Draft, Topic
from iml_tutor.methods.kernel.by_hand import KernelByHand
from iml_tutor.methods.shapley.practice import game_draft, phi_ids

UNITS = {1: 2, 2: 3, 3: 6}  # of the worths, by level: the weights then leave no long decimals
KERNELS = ["kernel(1)", "kernel(2)"]


def draft(random: Random, level: int) -> Draft:
    """Level 1 has four players, as among three all kernel weights are the same."""
    game = game_draft(random, 2 if level == 2 else 3).entries
    unit = UNITS[level]
    story = f"Worths: rentals on real days with those traits, in hundreds, to the nearest {unit}."
    worth = {members: unit * round(bikes / unit) for members, bikes in game["worth"].items()}
    entries, names = {**game, "method": "kernel", "worth": worth}, game["players"]
    if level == 1:
        working = [*KERNELS, "gain(warm,dry)"]
        return Draft(entries, story, working, ["moment(warm)"], ["unconstrained"])
    if level == 2:
        working = [*KERNELS, "apart", *(f"moment({name})" for name in names)]
        return Draft(entries, story, working, phi_ids(names[:2]), ["unweighted", "alike-dropped"])
    return Draft(entries, story, ["apart"], phi_ids(names[:2]))


def has_easy_moments(fit: KernelByHand) -> bool:
    """The weights are thirds and eighths, but two decimals hold what is made from them."""
    return all(is_short_decimal(Fraction(step.value), 2) for step in [*fit.moments, *fit.phis])


_HINTS = {
    "kernel": [
        "Count the coalitions of this size, and the players present in one and absent from it.",
        "It is (players − 1) / (coalitions of that size × present × absent).",
    ],
    "gain": ["Take the coalition's worth, minus v()."],
    "moment": [
        "List the coalitions that hold this player, but for that of everyone.",
        "Multiply each one's gain by the kernel weight for its size, and add up.",
    ],
    "apart": [
        "Pick two players, and list the coalitions that hold the first but not the second.",
        "Add up their weights: (players − 1) / (coalitions of that size × present × absent).",
    ],
    "phi": [
        "Find every player's moment, and their mean. Each starts from an equal share of the gain.",
        "It is everyone's gain / players + (this player's moment − the mean moment) / apart.",
    ],
}
_MISTAKES = ("unweighted", "alike-dropped", "shapley-weights", "worths-not-gains", "unconstrained")
TOPICS = {"kernel": Topic("sampling", _MISTAKES, draft, _HINTS, ["kernel"], has_easy_moments)}
