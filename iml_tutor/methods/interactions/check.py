"""Shapley interaction values, asked of shap."""

import numpy as np

from iml_tutor.methods.interactions.calculation import Interactions
from iml_tutor.methods.shapley.check import values_of_worths
from iml_tutor.methods.shapley.worths_anew import worths_anew
from iml_tutor.reference.check import Check

LIBRARY = "shap"


def check(result: Interactions) -> Check:
    """A's interaction with B is half of B's Shapley value in the game of what A adds.

    ExactExplainer's own `interactions` are another index, Shapley-Taylor's.
    """
    game, players = result.game, result.shapley.players
    worths, note = worths_anew(game, range(game.everyone + 1))
    ours, theirs, mains = [], [], values_of_worths(worths)[1:]
    for player in players:
        without = np.flatnonzero(np.arange(len(worths)) >> player & 1 == 0)
        halves = values_of_worths(worths[without | 1 << player] - worths[without])[1:] / 2
        ours += [result.interaction(player, other) for other in players if other != player]
        theirs += list(halves)
        mains[player] -= halves.sum()
    return Check(
        LIBRARY,
        "ExactExplainer",
        [*ours, *map(result.main, players)],
        np.append(theirs, mains),
        note,
        precision=game.precision,
        scale=float(abs(worths).max()),
    )
