"""The known mistakes with Shapley interaction values."""

from collections.abc import Iterator
from fractions import Fraction

from iml_tutor.core.rules import Rule, same
from iml_tutor.core.steps import Step, made
from iml_tutor.marking.mistake import Mistake
from iml_tutor.methods.interactions.calculation import Interactions
from iml_tutor.methods.shapley.mistakes import built_on, mistakes_to_pass_on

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
    for mistake in mistakes_to_pass_on(result.shapley) if result.hand_sized else ():
        yield built_on(mistake, Interactions)


def _with_synergies(result: Interactions) -> Iterator[Mistake]:
    remedy = "A synergy is the worth with both, minus that with each alone, plus that with neither."
    yield Mistake(
        "synergy-reversed",
        "you subtract what the two add together from what they add alone",
        remedy,
        lambda: result.copy_with(
            synergy_rule=Rule(lambda worths: -result.synergy_rule(worths), "")
        ),
    )
    yield Mistake(
        "neither-dropped",
        "you do not add back the worth with neither of the two",
        remedy,
        lambda: result.copy_with(
            synergy_rule=Rule(lambda worths: worths[0] - worths[1] - worths[2], "")
        ),
    )


def _with_weights(result: Interactions) -> Iterator[Mistake]:
    sizes = len(result.weights)
    listed = ", ".join(map(str, result.weights[:MOST_WEIGHTS_LISTED]))
    listed += " …" * (sizes > MOST_WEIGHTS_LISTED)
    remedy = f"Each coalition of the others has a synergy. From size 0 up, they weigh {listed}."
    yield Mistake(
        "not-halved",
        "you give the pair's whole mean synergy, as Grabisch and Roubens do",
        "That is another convention. Here, as in shap, each partner gets half.",
        lambda: result.copy_with(weights=[2 * weight for weight in result.weights]),
        convention="whole-synergy",
    )
    yield Mistake(
        "pair-alone",
        "you take half of the synergy beside nobody, and leave out the other coalitions",
        remedy,
        lambda: result.copy_with(weights=[Fraction(size == 0, 2) for size in range(sizes)]),
    )
    yield Mistake(
        "equal-pair-weights",
        f"you give every synergy the same weight, 1/{2**sizes}",
        remedy,
        lambda: result.copy_with(weights=[Fraction(1, 2**sizes)] * sizes),
    )
