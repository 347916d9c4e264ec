"""What the axioms can say about a game's players before any Shapley value is known."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from iml_tutor.core.notation import Array
from iml_tutor.methods.shapley.games import Game, coalition_of


def _equal(first: Iterable[Any], second: Iterable[Any]) -> bool:
    """Exactly for fractions; for floats, up to their rounding."""
    return all(
        a == b or (isinstance(a - b, float) and abs(a - b) <= 1e-12 * (abs(a) + abs(b)))
        for a, b in zip(first, second, strict=True)
    )


def _without(game: Game, *players: int) -> Array:
    coalitions = np.arange(len(game.worths))
    return np.flatnonzero(coalitions & coalition_of(players) == 0)


def dummies(game: Game) -> list[int]:
    """Players who add the same to every coalition."""
    worths = game.worths

    def is_dummy(player: int) -> bool:
        others, alone = _without(game, player), worths[1 << player] - worths[0]
        return _equal(worths[others | 1 << player], (worths[c] + alone for c in others))

    return list(filter(is_dummy, range(len(game.players))))


def symmetric_players(game: Game) -> list[list[int]]:
    """Sets of players who can stand in for each other in every coalition."""
    sets: list[list[int]] = []
    for player in range(len(game.players)):
        for members in sets:
            others = _without(game, player, members[0])
            if _equal(game.worths[others | 1 << player], game.worths[others | 1 << members[0]]):
                members.append(player)
                break
        else:
            sets.append([player])
    return [members for members in sets if len(members) > 1]
