"""A game's worths for a check that would otherwise have to take ours on trust."""

from collections.abc import Sequence

import numpy as np

from iml_tutor.core.notation import Array
from iml_tutor.methods.shapley.games import Game
from iml_tutor.methods.shapley.prediction_games import BackgroundGame
from iml_tutor.models.model import Model

MOST_PREDICTIONS_REPEATED = 100_000


def worths_anew(game: Game, coalitions: Sequence[int]) -> tuple[Array, str]:
    """By plain prediction, with no fast path. Of very many, an even spread is; a note says so."""
    worths = game.worths_of(coalitions).astype(float)
    if not isinstance(game, BackgroundGame):
        return worths, ""
    count = min(len(coalitions), max(MOST_PREDICTIONS_REPEATED // len(game.background), 3))
    places = np.linspace(0, len(coalitions) - 1, count).round().astype(int)
    worths[places] = Model.some_coalition_means(
        game.model, game.background.codes, game.row, game.groups, [coalitions[p] for p in places]
    )
    note = f"{count} of the {len(coalitions)} worths were predicted anew; the others are ours."
    return worths, note if count < len(coalitions) else ""
