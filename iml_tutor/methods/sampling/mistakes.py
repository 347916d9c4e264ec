"""The known mistakes with sampled orderings."""

import math
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import partial

from iml_tutor.core.rules import Rule, mean, quotient, same, total
from iml_tutor.core.steps import Step, made
from iml_tutor.marking.mistake import Mistake
from iml_tutor.methods.sampling.calculation import SampledShapley
from iml_tutor.methods.shapley.calculation import Shapley
from iml_tutor.methods.shapley.games import Game
from iml_tutor.methods.shapley.mistakes import built_on, mistakes_to_pass_on
from iml_tutor.methods.shapley.orderings import Ordering

WITH_CONTRIBUTIONS = ("sign-reversed", "zero-baseline")


class OtherMean(SampledShapley):
    """Each estimate is made from its steps, so it follows `contribution_rule` too."""

    def __init__(self, game: Game, orderings: Sequence[Ordering], mean_rule: Rule) -> None:
        super().__init__(game, orderings)
        self.mean_rule = mean_rule

    def phi(self, player: int) -> Step:
        step = super().phi(player)
        return made(step.id, "", self.mean_rule, step.inputs, step.decimals)


def mistakes(estimate: SampledShapley) -> Iterator[Mistake]:
    yield from _with_the_mean(estimate)
    yield from _with_the_error(estimate)
    if estimate.game.lists_its_worths:
        for mistake in mistakes_to_pass_on(estimate):
            if mistake.name in WITH_CONTRIBUTIONS:
                yield built_on(mistake, partial(_in_each_ordering, estimate))


def _with_the_mean(estimate: SampledShapley) -> Iterator[Mistake]:
    count, players = len(estimate.orderings), len(estimate.players)
    distinct = list(dict.fromkeys(estimate.orderings))
    if len(distinct) < count:
        yield Mistake(
            "repeat-dropped",
            "you count an ordering only once, however often it was drawn",
            f"Each draw counts: there are {count}, though only {len(distinct)} differ.",
            lambda: SampledShapley(estimate.game, distinct),
        )
    share = Fraction(1, math.factorial(players))
    over_all = Rule(lambda values: total(values) * share, "")
    yield Mistake(
        "over-all-orderings",
        f"you divide the sum of the contributions by {players}!, the number of all orderings",
        f"Only {count} were drawn, so the mean divides by {count}.",
        lambda: OtherMean(estimate.game, estimate.orderings, over_all),
    )


def _with_the_error(estimate: SampledShapley) -> Iterator[Mistake]:
    count = len(estimate.orderings)
    over_n = Rule(lambda pair: math.sqrt(quotient(pair)), "√({0} / {1})", has_inner_results=True)
    yield Mistake(
        "spread-over-n",
        f"you divide the sum of squares by {count}, as for a whole population",
        f"Some books do. Here the orderings count as a sample, so it is divided by {count} − 1.",
        lambda: estimate.copy_with(spread_rule=over_n),
        convention="divided-by-n",
    )
    remedy = f"The standard error is the spread divided by √{count}."
    what = f"you divide the spread by {count}, without the root"
    yield Mistake("root-slip", what, remedy, lambda: estimate.copy_with(error_rule=quotient))
    what = "you take the spread itself for the standard error"
    yield Mistake("root-slip", what, remedy, lambda: estimate.copy_with(error_rule=same))


def _in_each_ordering(estimate: SampledShapley, exact: Shapley) -> SampledShapley:
    """The drawn orderings, with the worths and the subtraction of a mistaken exact solution."""
    other = OtherMean(exact.game, estimate.orderings, mean)
    return other.copy_with(contribution_rule=exact.contribution_rule)
