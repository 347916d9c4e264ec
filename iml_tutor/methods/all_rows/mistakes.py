"""The known mistakes with the Shapley values of all rows, and with Shapley importance."""

from collections.abc import Callable, Iterator
from copy import copy
from dataclasses import replace
from functools import cache, partial
from itertools import islice

import numpy as np

from iml_tutor.core.rules import Rule, mean, total
from iml_tutor.marking.mistake import Mistake
from iml_tutor.methods.all_rows.by_hand import AllRowsByHand
from iml_tutor.methods.all_rows.calculation import AllRows
from iml_tutor.methods.shapley import mistakes as of_one_row
from iml_tutor.methods.shapley.calculation import Shapley
from iml_tutor.methods.shapley.prediction_games import BackgroundGame


def mistakes(result: AllRows) -> Iterator[Mistake]:
    yield from _with_importance(result)
    if isinstance(result, AllRowsByHand) and result.hand_sized:
        yield from _in_every_row(result)


def _with_importance(result: AllRows) -> Iterator[Mistake]:
    def with_rule(rule: Rule) -> AllRows:
        other = copy(result)
        other.values, other.importance_rule = result.values, rule
        return other

    remedy = "Values above and below 0 cancel. Drop each sign first, and then average."
    what = "you average the Shapley values with their signs"
    yield Mistake("signs-kept", what, remedy, lambda: with_rule(mean))
    what = "you average the Shapley values, and only then drop the sign"
    size_of_mean = Rule(lambda values: abs(mean(values)), "")
    yield Mistake("signs-kept", what, remedy, lambda: with_rule(size_of_mean))
    yield Mistake(
        "sum-not-mean",
        "you add up the sizes, and do not divide",
        f"Shapley importance is their mean over the {result.table.size}.",
        lambda: with_rule(Rule(lambda values: total(np.abs(values)), "")),
    )


def _in_every_row(result: AllRowsByHand) -> Iterator[Mistake]:
    table, model = result.table, result.game.model

    def solving_by(one: Callable[[int], Shapley]) -> AllRowsByHand:
        other = AllRowsByHand(model, table)
        other.one = cache(one)
        return other

    def against_the_others(row: int) -> Shapley:
        others = table.with_rows([other for other in result.rows if other != row])
        return Shapley(BackgroundGame(model, table.with_rows([row]), result.game.groups, others))

    def mistaken(index: int, row: int) -> Shapley:
        """Every row has the same list of mistakes."""
        shapley = next(islice(of_one_row.mistakes(result.one(row)), index, None)).make()
        assert isinstance(shapley, Shapley)
        return shapley

    if len(table) > 1:
        yield Mistake(
            "own-row-left-out",
            "you leave the explained row out of its background",
            f"Here all {table.size} are the background of each, so that all share one base value.",
            lambda: solving_by(against_the_others),
        )
    for index, mistake in enumerate(of_one_row.mistakes(result.one(0))):
        if mistake.name != "one-ordering":  # of so many, one would often fit by chance
            yield replace(mistake, make=partial(solving_by, partial(mistaken, index)))
