"""Features that give the target away."""

import numpy as np

from iml_tutor.core.notation import Array
from iml_tutor.data.identifiers import ROWS_THAT_RULE_OUT_CHANCE
from iml_tutor.data.table import Table

ROWS_LOOKED_AT = 2000

UNEXPLAINED_BY_A_LEAK = 1e-5


def leaking_features(table: Table) -> list[str]:
    """Features from which the target follows exactly: one alone, or a weighted sum of some."""
    if table.target is None:
        return []
    rows = np.flatnonzero(~np.isnan(table.target))[:: max(1, len(table) // ROWS_LOOKED_AT)]
    codes, target = table.codes[rows], table.target[rows]
    if len(rows) < ROWS_THAT_RULE_OUT_CHANCE or not np.ptp(target):
        return []
    for column, values in zip(table.columns, codes.T, strict=True):
        if _tells_alone(values, target, in_order=not (column.categories or table.classes)):
            return [column.name]
    numbers = [
        index
        for index, column in enumerate(table.columns)
        if not column.categories and np.ptp(codes[:, index]) > 0  # not so with a gap
    ]
    if table.classes or not 0 < 2 * len(numbers) < len(rows):
        return []
    design, goal = ((x - x.mean(axis=0)) / x.std(axis=0) for x in (codes[:, numbers], target))
    weights = np.linalg.lstsq(design, goal)[0]
    if np.mean((goal - design @ weights) ** 2) > UNEXPLAINED_BY_A_LEAK:
        return []
    return [table.names[n] for n, w in zip(numbers, weights, strict=True) if abs(w) > 0.01]


def _tells_alone(values: Array, target: Array, *, in_order: bool) -> bool:
    ranks, outcomes = (np.unique(each, return_inverse=True)[1] for each in (values, target))
    if in_order and np.ptp(ranks) and abs(np.corrcoef(ranks, outcomes)[0, 1]) > 1 - 1e-6:
        return True
    kinds = ranks.max() + 1
    one_outcome_each = len(np.unique(ranks * len(target) + outcomes)) == kinds
    return bool(one_outcome_each and 4 * kinds <= len(target))
