"""Estimated Shapley values: the mean over a few random orderings, in place of all.

From Castro, Gómez and Tejada, "Polynomial calculation of the Shapley value based on sampling",
2009.
"""

import math
from collections.abc import Iterator

import numpy as np

from iml_tutor.core.ids import Address, step_id
from iml_tutor.core.rules import Rule
from iml_tutor.core.steps import Detail, Step, made
from iml_tutor.methods.shapley.calculation import Shapley
from iml_tutor.methods.shapley.orderings import Ordering, ShapleyByOrderings
from iml_tutor.models.prediction_steps import HAND_SIZED_PLAYERS, HAND_SIZED_ROWS

sample_spread = Rule(lambda values: np.std(np.asarray(values, float), ddof=1), "sd({list})")
over_root = Rule(lambda pair: pair[0] / math.sqrt(pair[1]), "{0} / √{1}")


def drawn_orderings(players: int, count: int, seed: int) -> list[Ordering]:
    """A longer draw begins with the shorter one."""
    random = np.random.RandomState(seed)
    return [tuple(random.permutation(players).tolist()) for _ in range(count)]


class SampledShapley(ShapleyByOrderings):
    method = "sampling"
    stages = (*Shapley.stages, "spread", "se")
    has_recurring_steps = True
    is_estimate = True

    def spread(self, player: int) -> Step:
        meaning = "how much its contributions differ: their standard deviation (divided by n − 1)"
        name, contributions = step_id("spread", self.names[player]), self.phis[player].inputs
        return made(name, meaning, sample_spread, contributions, max(self.decimals, 2))

    def se(self, player: int) -> Step:
        count = Step("samples", "the number of orderings", len(self.orderings), 0)
        meaning = "the standard error: how far such an estimate usually is from the exact value"
        name = step_id("se", self.names[player])
        return made(name, meaning, over_root, [self.spread(player), count], max(self.decimals, 2))

    @property
    def hand_sized(self) -> bool:
        return len(self.players) <= HAND_SIZED_PLAYERS and len(self.orderings) <= HAND_SIZED_ROWS

    def steps(self, detail: Detail = "all") -> Iterator[Step]:
        game = self.game
        yield from map(game.worth, [0, game.everyone])
        for player, phi in enumerate(self.phis):
            for delta in phi.inputs if detail == "all" else ():
                yield from (*delta.inputs, delta)
            yield from (phi, self.se(player))
        yield from filter(None, [self.total, game.prediction])

    def locate(self, address: Address) -> Step | None:
        match address:
            case ("se" | "spread" as kind, [name], None):
                return (self.se if kind == "se" else self.spread)(self.game.player(name.name))
            case ("samples", [], None):
                return self.se(0).inputs[1]
            case ("weight" | "weighted" | "before" | "after" | "players", _, _):
                return None
        return super().locate(address)
