"""Kernel SHAP on all coalitions, solved in a way that a pencil can follow.

Least squares gives one equation a player. With all coalitions they are so alike that subtracting
B's from A's leaves

    apart × (phi(A) − phi(B)) = moment(A) − moment(B).

That fixes the differences, and the coefficients' sum, the gain of everyone, fixes the rest.
"""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from iml_tutor.core.errors import TutorError
from iml_tutor.core.ids import Address, step_id
from iml_tutor.core.notation import Array
from iml_tutor.core.rules import Rule, difference, mean, product, total
from iml_tutor.core.steps import Detail, Step, made
from iml_tutor.methods.kernel.calculation import KernelShap

coefficient = Rule(
    lambda v: v[0] / v[1] + (v[2] - v[3]) / v[4],
    "{0} / {1} + ({2} − {3}) / {4}",
    has_inner_results=True,
)


class KernelByHand(KernelShap):
    """For two players or more."""

    def gain(self, coalition: int) -> Step:
        game = self.game
        meaning = f"the worth of {game.spoken(coalition)} minus that of nobody"
        inputs = [game.worth(coalition), game.worth(0)]
        return made(step_id("gain", *game.names(coalition)), meaning, difference, inputs)

    def weighted_gain(self, coalition: int) -> Step:
        if coalition in (0, self.game.everyone):
            raise TutorError("Nobody and everyone have no kernel weight. Name another coalition.")
        kernel, gain = self.kernels[coalition.bit_count()], self.gain(coalition)
        return made(f"weighted_{gain.id}", "a gain times its weight", product, [kernel, gain])

    @cached_property
    def moments(self) -> list[Step]:
        terms = {coalition: self.weighted_gain(coalition) for coalition in self.used}
        return [
            made(
                step_id("moment", name),
                f"the weighted gains with {name}, added up: everyone's is left out",
                total,
                [term for coalition, term in terms.items() if coalition >> player & 1],
            )
            for player, name in enumerate(self.names)
        ]

    @cached_property
    def mean_moment(self) -> Step:
        return made("mean_moment", "the mean of the players' moments", mean, self.moments)

    @cached_property
    def apart(self) -> Step:
        first, second = self.names[:2]
        return made(
            "apart",
            f"the sum of the kernel weights with {first} but not {second}: the same for any two",
            total,
            [self.kernels[c.bit_count()] for c in self.used if c & 0b11 == 0b01],
        )

    @property
    def sum_of_coefficients(self) -> Step:
        return self.gain(self.game.everyone)

    def phi(self, player: int) -> Step:
        meaning = f"the coefficient of {self.names[player]}: its Shapley value"
        inputs = [self.sum_of_coefficients, self["players"], self.moments[player]]
        inputs += [self.mean_moment, self.apart]
        return made(self.phi_id(player), meaning, coefficient, inputs, signed=True)

    @cached_property
    def values(self) -> Array:
        return np.array([phi.value for phi in self.phis])

    def steps(self, detail: Detail = "all") -> Iterator[Step]:
        for step in super().steps(detail):
            if step is self.phis[0] and detail == "all":
                yield from map(self.gain, self.game.coalitions[1:])
                yield from [*self.moments, self.mean_moment, self.apart]
            yield step

    def locate(self, address: Address) -> Step | None:
        match address:
            case ("gain" | "weighted_gain" as kind, members, None):
                coalition = self.game.coalition([term.name for term in members])
                return (self.gain if kind == "gain" else self.weighted_gain)(coalition)
            case ("moment", [player], None):
                return self.moments[self.game.player(player.name)]
            case ("mean_moment" | "apart" as kind, [], None):
                return self.apart if kind == "apart" else self.mean_moment
        return super().locate(address)
