"""Least squares makes each coefficient a weighted sum of the values that are fitted.

How much say each value has follows from the features alone. That is how a coefficient opens.
"""

from collections.abc import Callable

import numpy as np

from iml_tutor.core.ids import Term, step_id
from iml_tutor.core.notation import Array
from iml_tutor.core.rules import product
from iml_tutor.core.steps import OnDemand, Step, counted_from_one, made

DECIMALS_OF_A_LEVERAGE = 7


def pseudo_inverse(design: Array, weights: Array | None = None) -> Array:
    """The coefficients are `pseudo_inverse(design) @ values`. Shape (terms, rows)."""
    roots = np.ones(len(design)) if weights is None else np.sqrt(weights)
    return np.asarray(np.linalg.pinv(design * roots[:, None]) * roots)


def coefficient_parts(
    term: Term, shares: Array, fitted: Callable[[int], Step], decimals: int
) -> OnDemand[Step]:
    """The terms of that sum, for one coefficient. They are numbered from 1."""

    def part(index: int) -> Step:
        value, number = fitted(index), str(index + 1)
        meaning = (
            "how much least squares lets this value count; that follows from the features alone"
        )
        name = step_id("say", number, tail=[term])
        say = Step(name, meaning, shares[index], DECIMALS_OF_A_LEVERAGE, row=value.row)
        name = step_id("part", number, tail=[term])
        return made(
            name, "this value's part of the result", product, [say, value], decimals, row=value.row
        )

    return OnDemand(len(shares), part)


def coefficient_part(coefficient: Step, kind: str, number: str) -> Step:
    part = coefficient.inputs[counted_from_one(number, len(coefficient.inputs), "part")]
    return part if kind == "part" else part.inputs[0]
