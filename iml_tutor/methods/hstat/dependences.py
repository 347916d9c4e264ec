"""Partial dependence at the values that the rows really have."""

import math
from functools import cached_property
from typing import TypeAlias

import numpy as np

from iml_tutor.core.notation import Array
from iml_tutor.core.rules import mean
from iml_tutor.data.groups import Group
from iml_tutor.models.model import Model
from iml_tutor.models.trees import Trees

Columns: TypeAlias = tuple[int, ...]
MOST_CELLS_OF_A_GRID = 1_000_000


class OwnValueDependences:
    """Call it with some columns, for each row's partial dependence on them."""

    def __init__(self, model: Model, rows: Array) -> None:
        self.model, self.rows = model, rows
        self._known: dict[Columns, Array] = {}

    def __call__(self, columns: Columns) -> Array:
        if columns not in self._known:
            rest = other_columns(columns, self.rows.shape[1])
            asked = rest if len(rest) == 1 and len(columns) > 2 else columns
            for key, means in own_value_means(self.model, self.rows, asked).items():
                self._known.setdefault(key, self._without_noise(means))
        return self._known[columns]

    def _without_noise(self, means: Array) -> Array:
        """What varies by rounding alone is flat, or H would be a share of noise."""
        is_flat = means.dtype != object and np.ptp(means) <= self._noise
        return np.full_like(means, means[0]) if is_flat else means

    @cached_property
    def _noise(self) -> float:
        return float(self.model.precision / 100 * np.abs(self.model.predict(self.rows)).max())


def other_columns(columns: Columns, width: int) -> Columns:
    return tuple(column for column in range(width) if column not in columns)


def own_value_means(model: Model, rows: Array, columns: Columns) -> dict[Columns, Array]:
    """For each row, the mean prediction with its values in `columns` forced on all rows.

    For a single column, the same for all other columns comes free, and is returned too.
    """
    if len(columns) == rows.shape[1]:  # nothing is left to average over
        return {columns: model.predict_batch(rows)}
    if len(columns) == 2 and isinstance(model, Trees) and rows.dtype != object:
        # Trees give a whole grid sooner than they predict the rows of its diagonal.
        axes, places = zip(
            *(np.unique(rows[:, c], return_inverse=True) for c in columns), strict=True
        )
        if math.prod(map(len, axes)) <= MOST_CELLS_OF_A_GRID:
            return {columns: model.grid_means(rows, columns, axes)[places]}
    # In "shuffle" i, every row takes its values from row i.
    sources = np.broadcast_to(np.arange(len(rows))[:, None], (len(rows), len(rows)))
    predictions = model.shuffled_predictions(rows, {Group("", columns): sources})
    means = {columns: mean(predictions.T)}
    return (
        means | {other_columns(columns, rows.shape[1]): mean(predictions)}
        if len(columns) == 1
        else means
    )
