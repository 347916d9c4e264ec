"""The known mistakes with Shapley interaction values."""

from collections.abc import Iterator
from copy import copy
from dataclasses import replace
from fractions import Fraction
from functools import partial

from iml_tutor.core.rules import Rule, same
from iml_tutor.core.steps import Step, made
from iml_tutor.marking.mistake import Mistake
from iml_tutor.methods.interactions.calculation import Interactions
from iml_tutor.methods.shapley import mistakes as of_games
from iml_tutor.methods.shapley.calculation import Shapley

MOST_WEIGHTS_LISTED = 5


class MainAlone(Interactions):
    def main(self, player: int) -> Step:
        return made(super().main(player).id, "", same, [self.shapley.delta(player, 0)])


def mistakes(result: Interactions) -> Iterator[Mistake]:
    yield from _with_synergies(result)
    yield from _with_weights(result)
    yield Mistake(
        "main-alone",
        "you take what the player adds to nobody for its main effect",
        "The Shapley-Taylor index does. Here it is the Shapley value minus the interactions.",
        lambda: MainAlone(result.shapley),
    )
    for mistake in of_games.mistakes(result.shapley) if result.hand_sized else ():
        if mistake.name != "one-ordering":  # of so many, one would often fit by chance
            yield replace(mistake, make=partial(_built_on, mistake))


def _built_on(mistake: Mistake) -> Interactions:
    shapley = mistake.make()
    assert isinstance(shapley, Shapley)
    return Interactions(shapley)


def _with_synergies(result: Interactions) -> Iterator[Mistake]:
    def with_rule(rule: Rule) -> Interactions:
        other = copy(result)
        other.synergy_rule = rule
        return other

    remedy = "A synergy is the worth with both, minus that with each alone, plus that with neither."
    yield Mistake(
        "synergy-reversed",
        "you subtract what the two add together from what they add alone",
        remedy,
        lambda: with_rule(Rule(lambda worths: -result.synergy_rule(worths), "")),
    )
    yield Mistake(
        "neither-dropped",
        "you do not add back the worth with neither of the two",
        remedy,
        lambda: with_rule(Rule(lambda worths: worths[0] - worths[1] - worths[2], "")),
    )


def _with_weights(result: Interactions) -> Iterator[Mistake]:
    def with_weights(weights: list[Fraction]) -> Interactions:
        other = copy(result)
        other.weights = weights
        return other

    sizes = len(result.weights)
    listed = ", ".join(map(str, result.weights[:MOST_WEIGHTS_LISTED]))
    listed += " …" * (sizes > MOST_WEIGHTS_LISTED)
    remedy = f"Each coalition of the others has a synergy. From size 0 up, they weigh {listed}."
    yield Mistake(
        "not-halved",
        "you give the pair's whole mean synergy, as Grabisch and Roubens do",
        "That is another convention. Here, as in shap, each partner gets half.",
        lambda: with_weights([2 * weight for weight in result.weights]),
    )
    yield Mistake(
        "pair-alone",
        "you take half of the synergy beside nobody, and leave out the other coalitions",
        remedy,
        lambda: with_weights([Fraction(size == 0, 2) for size in range(sizes)]),
    )
    yield Mistake(
        "equal-pair-weights",
        f"you give every synergy the same weight, 1/{2**sizes}",
        remedy,
        lambda: with_weights([Fraction(1, 2**sizes)] * sizes),
    )
