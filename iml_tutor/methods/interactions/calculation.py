"""Shapley interaction values: what two players add together, beyond what each adds alone.

From Grabisch and Roubens, 1999. As in shap, each partner gets half, so that a player's main effect
and its halves add up to its Shapley value.
"""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cached_property
from itertools import combinations

import numpy as np

from iml_tutor.core.errors import TutorError
from iml_tutor.core.ids import Address, step_id
from iml_tutor.core.notation import Array, counted
from iml_tutor.core.rules import Rule, product, remainder, total
from iml_tutor.core.steps import Calculation, Detail, OnDemand, Step, made, numbered
from iml_tutor.methods.shapley.calculation import Shapley, shapley_weight


def pair_weight(size: int, players: int) -> Fraction:
    """Half of Shapley's weight, with the pair counted as one player."""
    return shapley_weight(size, players - size - 2, players - 1) / 2


class Interactions(Calculation):
    method = "interactions"
    stages = (*Shapley.stages, "pair_weight", "synergy", "weighted_synergy", "interaction", "main")
    bottom_up, weight_kinds = Shapley.bottom_up, (*Shapley.weight_kinds, "pair_weight")
    synergy_rule = Rule(lambda v: v[0] - v[1] - v[2] + v[3], "{0} − {1} − {2} + {3}")

    def __init__(self, shapley: Shapley) -> None:
        if len(shapley.players) < 2:
            raise TutorError("An interaction needs two players. Add a feature.")
        self.shapley, self.game = shapley, shapley.game
        self.pairs = list(combinations(shapley.players, 2))
        self.weights = [pair_weight(size, len(shapley.players)) for size in shapley.players[:-1]]

    def pair(self, first: int, second: int) -> Array:
        """The weighted synergies of two players, one for each coalition of the others."""
        worths, others = self.game.worths, self._others(first, second)
        a, b = 1 << first, 1 << second
        synergies = self.synergy_rule(
            [worths[others | a | b], worths[others | a], worths[others | b], worths[others]]
        )
        weights = np.array(self.weights, worths.dtype)[np.bitwise_count(others)]
        return np.asarray(product([weights, synergies]))

    def _others(self, first: int, second: int) -> Array:
        coalitions = self._in_reading_order
        return np.asarray(coalitions[coalitions & (1 << first | 1 << second) == 0])

    @cached_property
    def _in_reading_order(self) -> Array:
        return np.array(self.game.coalitions)

    def synergy(self, first: int, second: int, coalition: int) -> Step:
        game, a, b = self.game, 1 << first, 1 << second
        return made(
            step_id("synergy", *game.names(a | b), tail=game.names(coalition)),
            f"the synergy of {game.spoken(a | b)} beside {game.spoken(coalition)}: "
            "what they add together, minus what each adds alone",
            self.synergy_rule,
            [game.worth(coalition | joining) for joining in (a | b, a, b, 0)],
            game.decimals,
            signed=True,
        )

    def weight(self, size: int) -> Step:
        meaning = f"half of Shapley's weight for a pair that joins {counted(size, 'player')} as one"
        return Step(f"pair_weight({size})", meaning, self.weights[size], None)

    def weighted(self, first: int, second: int, coalition: int) -> Step:
        synergy = self.synergy(first, second, coalition)
        inputs, decimals = [self.weight(coalition.bit_count()), synergy], self.shapley.decimals + 2
        return made(
            f"weighted_{synergy.id}",
            "a synergy times its weight",
            product,
            inputs,
            decimals,
            signed=True,
        )

    def interaction(self, first: int, second: int) -> Step:
        first, second = sorted([first, second])
        others, both = self._others(first, second), 1 << first | 1 << second
        return Step(
            step_id("interaction", *self.game.names(both)),
            f"the interaction of {self.game.spoken(both)}: each one's half of their mean synergy",
            total(self.pair(first, second)),
            self.shapley.decimals,
            total,
            OnDemand(len(others), lambda index: self.weighted(first, second, int(others[index]))),
            signed=True,
        )

    def main(self, player: int) -> Step:
        halves = [
            self.interaction(player, other) for other in self.shapley.players if other != player
        ]
        meaning = (
            f"the main effect of {self.names[player]}: its Shapley value without its interactions"
        )
        name, inputs = step_id("main", self.names[player]), [self.shapley.phis[player], *halves]
        return made(name, meaning, remainder, inputs, self.shapley.decimals, signed=True)

    @property
    def companions(self) -> list[Calculation]:
        return [self.shapley]

    @property
    def names(self) -> Sequence[str]:
        return self.game.players

    @property
    def hand_sized(self) -> bool:
        return len(self.names) <= 4

    def steps(self, detail: Detail = "all") -> Iterator[Step]:
        yield from self.shapley.steps(detail)
        yield from map(self.weight, self.shapley.players[:-1] if detail == "all" else ())
        for pair in self.pairs:
            step = self.interaction(*pair)
            yield from (term.inputs[1] for term in (step.inputs if detail == "all" else ()))
            yield step
        yield from map(self.main, self.shapley.players)

    def locate(self, address: Address) -> Step | None:
        kind, head, tail = address
        if kind in ("interaction", "synergy", "weighted_synergy") and len(head) == 2:
            self.game.coalition([term.name for term in [*head, *(tail or [])]])  # none stands twice
            first, second = sorted(self.game.player(term.name) for term in head)
            if kind == "interaction":
                return None if tail else self.interaction(first, second)
            others = self.game.coalition([term.name for term in tail or []])
            return (self.synergy if kind == "synergy" else self.weighted)(first, second, others)
        match address:
            case ("main", [player], None):
                return self.main(self.game.player(player.name))
            case ("pair_weight", [size], None):
                return self.weight(numbered(size.name, self.shapley.players[:-1], "coalition size"))
        return self.shapley.locate(address)
