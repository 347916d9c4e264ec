"""How faithful a surrogate is: the share of the model's variation that it reproduces, its R²."""

from collections.abc import Callable

import numpy as np

from iml_tutor.core.notation import Array, decimals_for
from iml_tutor.core.rules import Rule, total
from iml_tutor.core.steps import OnDemand, Step, made
from iml_tutor.methods.surrogate.exactness import are_fractions

weighted_square = Rule(lambda x: x[0] * (x[1] - x[2]) ** 2, "{0} × ({1} − {2})²")
weighted_mean = Rule(lambda x: np.dot(x[::2], x[1::2]) / total(x[::2]), "weighted mean({list})")
explained = Rule(
    lambda pair: 1 - pair[0] / pair[1] if pair[1] else pair[1] + (not pair[0]), "1 − {0} / {1}"
)

ForRow = Callable[[int], Step]
FIDELITY_STAGES = ("miss", "misses", "middle", "stray", "variation", "fidelity")


def without_noise(predictions: Array) -> Array:
    """Predictions that differ by rounding alone are all the same: there is nothing to copy."""
    if are_fractions(predictions):
        return predictions
    numbers = predictions.astype(float)
    return (
        np.full_like(numbers, numbers[0]) if np.ptp(numbers) <= 1e-13 * abs(numbers[0]) else numbers
    )


class Fidelity:
    def __init__(
        self,
        columns: Array,
        weight: ForRow,
        model: ForRow,
        surrogate: ForRow,
        square: Rule | None = None,
        share: Rule | None = None,
    ) -> None:
        """`columns` holds the values of those three steps. Shape (3, rows).

        A known mistake brings its own rule for a row's `square`, or for the `share` explained.
        """
        self.columns, self.weight, self.model, self.surrogate = columns, weight, model, surrogate
        self.square_rule, self.fidelity_rule = square or weighted_square, share or explained
        weights, predictions, _ = columns
        value = predictions[0] if not np.ptp(predictions) else weights @ predictions / weights.sum()
        pairs = OnDemand(2 * len(weights), lambda n: (model if n % 2 else weight)(n // 2))
        meaning = "the mean of the model's predictions, each counted by its weight"
        self.middle = Step(
            "middle", meaning, value, decimals_for(predictions), weighted_mean, pairs
        )

    def square(self, kind: str, row: int) -> Step:
        other = self.surrogate(row) if kind == "miss" else self.middle
        inputs = [self.weight(row), self.model(row), other]
        what = "the surrogate" if kind == "miss" else "its own mean"
        meaning = f"how far the model is from {what} here: squared, and weighted"
        return made(f"{kind}({row + 1})", meaning, self.square_rule, inputs, row=inputs[1].row)

    def sum_of(self, kind: str) -> Step:
        weights, predictions, fitted = self.columns
        other = fitted if kind == "miss" else self.middle.value
        value = total(self.square_rule([weights, predictions, other]))
        name, what = (
            ("misses", "the surrogate") if kind == "miss" else ("variation", "one constant")
        )
        squares = OnDemand(len(weights), lambda row: self.square(kind, row))
        return Step(
            name,
            f"how far {what} is from the model, in all",
            value,
            decimals_for([value]),
            total,
            squares,
        )

    @property
    def step(self) -> Step:
        meaning = "the surrogate's R²: 1 if it copies the model, 0 if a constant does as well"
        sums = [self.sum_of("miss"), self.sum_of("stray")]
        return made("fidelity", meaning, self.fidelity_rule, sums, 3)

    @property
    def wholes(self) -> list[Step]:
        """The steps that are about all rows together."""
        return [self.step, *self.step.inputs, self.middle]
