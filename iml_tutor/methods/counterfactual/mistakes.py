"""The known mistakes with counterfactuals."""

import math
from collections.abc import Callable, Iterator
from functools import partial

from iml_tutor.core.notation import plain
from iml_tutor.core.rules import Rule, total
from iml_tutor.marking.mistake import Mistake
from iml_tutor.methods.counterfactual.calculation import Counterfactuals

MOST_CHANGES_TRIED_AGAIN = 1000

_unscaled = Rule(lambda x: abs(x[0] - x[1]), "")
_signed = Rule(lambda x: (x[0] - x[1]) / x[2], "")
_euclidean = Rule(lambda moves: total([move**2 for move in moves]) ** 0.5, "")


def mistakes(search: Counterfactuals) -> Iterator[Mistake]:
    found, goal = search.found, search.goal
    setting = search.model, search.explained, search.choices, search.scales
    tries = sum(math.prod(len(search.choices[c]) for c in columns) for columns in search.tried)
    is_small = tries <= MOST_CHANGES_TRIED_AGAIN
    # Another measure gives the right change another size, and may make another the smallest.
    ways: list[Callable[..., Counterfactuals]] = [search.copy_with]
    if is_small:
        ways.append(search.recalculated_with)

    if any(search.scales[column] != 1 for column in search.choices):
        what = "you count each move in its feature's own units"
        remedy = "Divide each by that feature's usual step, so that they can be compared."
        for way in ways:
            yield Mistake("unscaled", what, remedy, partial(way, move_rule=_unscaled))

    if any((change.values < search.row[list(change.columns)]).any() for change in found):
        yield Mistake(
            "sign-kept",
            "you count a move down as negative",
            "A move is as large down as up: take |new − old|.",
            partial(search.copy_with, move_rule=_signed),
        )

    if any(len(change.columns) > 1 for change in found):
        what = "you take the root of the sum of the squared moves, as some books do"
        remedy = "Here the size of a change is the plain sum of its moves."
        for way in ways:
            yield Mistake("other-distance", what, remedy, partial(way, distance_rule=_euclidean))
        if is_small:
            yield Mistake(
                "one-feature-only",
                "you try changes of one feature only",
                f"Up to {search.most_changes} may change at once, and that can be the shorter way.",
                partial(Counterfactuals, *setting, goal, most_changes=1),
            )

    if is_small and not goal.must_pass:
        yield Mistake(
            "goal-passed",
            f"you insist on getting past {plain(goal.value)}",
            f"A prediction of exactly {plain(goal.value)} reaches the goal.",
            partial(Counterfactuals, *setting, goal._replace(must_pass=True), search.most_changes),
        )
