"""One plain column for each group of columns.

The libraries know no groups, and shap takes values that are merely close for equal. So they
get a whole number for each distinct value of a group, and the model gets the real values back.
"""

from collections.abc import Callable, Sequence

import numpy as np

from iml_tutor.core.notation import Array
from iml_tutor.data.groups import Group
from iml_tutor.models.model import Model

ROWS_PER_PREDICTION = 50_000


class StandIns:
    def __init__(self, model: Model, rows: Array, groups: Sequence[Group]) -> None:
        self.model = model
        self.rows = rows
        self.groups = groups
        self.table = np.column_stack([self._first_rows(group) for group in groups]).astype(float)

    def _first_rows(self, group: Group) -> list[int]:
        """For each row, the first row with the same values in this group."""
        first: dict[object, int] = {}
        cells = self.rows[:, group.columns]
        keys = map(tuple if cells.dtype == object else np.ndarray.tobytes, cells)
        return [first.setdefault(key, index) for index, key in enumerate(keys)]

    def predict(self, table: Array) -> Array:
        return self._in_parts(self.model.predict, table)

    def probabilities(self, table: Array) -> Array:
        return self._in_parts(self.model.probabilities, table)

    def _in_parts(self, ask: Callable[[Array], Array], table: Array) -> Array:
        parts = np.array_split(table, -(-len(table) // ROWS_PER_PREDICTION))
        return np.concatenate([ask(self._real(part)).astype(float) for part in parts])

    def _real(self, table: Array) -> Array:
        rows = np.empty((len(table), self.rows.shape[1]), self.rows.dtype)
        for group, sources in zip(self.groups, table.T.astype(int), strict=True):
            for column in group.columns:
                rows[:, column] = self.rows[:, column][sources]
        return rows
