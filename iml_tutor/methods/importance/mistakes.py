"""The known mistakes with permutation importance."""

import math
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from iml_tutor.core.rules import Rule, difference, mean, reversed_difference, same, spread, total
from iml_tutor.data.table import Table
from iml_tutor.marking.mistake import Mistake
from iml_tutor.methods.importance.calculation import Importance
from iml_tutor.methods.importance.losses import LOSSES, Loss, loss_named


def mistakes(importance: Importance) -> Iterator[Mistake]:
    def changed(
        loss: Loss = importance.loss, table: Table = importance.table, **rules: Rule
    ) -> Importance:
        other = Importance(importance.model, table, loss, importance.sources)
        other.predictions, other.decimals = importance.predictions, importance.decimals
        if loss is importance.loss and table is importance.table and "loss_rule" not in rules:
            other.losses = importance.losses
        return other.copy_with(**rules)

    subtract = "Importance is the loss after the shuffle minus the loss before it."
    for name, what, rule in [
        ("baseline-kept", "you stop at the loss after the shuffle", same),
        ("sign-reversed", "you subtract the wrong way round", reversed_difference),
        ("ratio", "you divide the two losses, as some books do", Rule(_ratio, "")),
    ]:
        yield Mistake(name, what, subtract, partial(changed, increase_rule=rule))

    yield Mistake(
        "sum-not-mean",
        "you add up the rows' errors and stop there",
        f"The loss is their mean: divide by {len(importance.table)}.",
        partial(changed, loss_rule=total),
    )
    yield Mistake(
        "sum-not-mean",
        "you add up the shuffles' increases and stop there",
        "Importance is their mean: divide by the number of shuffles.",
        partial(changed, importance_rule=total),
    )

    for signed in (difference, reversed_difference) if importance.loss.name == "mae" else ():
        yield Mistake(
            "signed-errors",
            "you let the errors keep their signs, so that they cancel",
            "An absolute error is never negative: drop each minus before averaging.",
            partial(changed, replace(importance.loss, rule=signed)),
        )

    asked = f"This problem asks for {importance.loss.name}, the {importance.loss.title}."
    for other in (other for other in LOSSES if other is not importance.loss):
        what = f"you measure the loss as {other.name} ({other.title})"
        yield Mistake("other-loss", what, asked, partial(changed, other))
    root = Rule(lambda errors: math.sqrt(abs(mean(errors))), "")
    what = "you measure the loss as the root of the mean squared error"
    yield Mistake("other-loss", what, asked, partial(changed, loss_named("mse"), loss_rule=root))

    yield Mistake(
        "against-predictions",
        "you compare the new predictions with the old predictions",
        "Errors are measured against the true values in the target column, before and after.",
        lambda: changed(table=replace(importance.table, target=importance.predictions[None])),
    )
    yield Mistake(
        "spread-over-n-1",
        "you divide the squares by n − 1, as for a sample",
        "Here, as in scikit-learn, they are divided by n.",
        partial(changed, spread_rule=Rule(_sample_spread, "sample sd({list})")),
        convention="divided-by-n-1",
    )


def _sample_spread(increases: list[float]) -> float:
    return float(spread(increases)) * math.sqrt(len(increases) / (len(increases) - 1))


def _ratio(losses: list[float]) -> float:
    return losses[0] / losses[1] if losses[1] else math.nan
