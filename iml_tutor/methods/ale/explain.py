"""Accumulated local effects on a table and a model."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from iml_tutor.core.errors import TutorError
from iml_tutor.core.shared_options import Background
from iml_tutor.data.grids import MOST_POINTS
from iml_tutor.methods.ale.calculation import Ale, quantile_edges
from iml_tutor.study import Study


def explain(
    study: Study,
    *,
    feature: str,
    grid: int,
    at: Sequence[Any] | Mapping[str, Sequence[Any]],
    background: Background,
) -> Ale:
    column, rows = study.table.column_index(feature), study.background(background)
    if not 1 <= grid < MOST_POINTS:
        raise TutorError(f"There can be from 1 to {MOST_POINTS - 1} intervals, not {grid}.")
    if isinstance(at, Mapping):
        if stray := at.keys() - {feature}:
            raise TutorError(f"There are edges for {min(stray)}, and the feature is {feature}.")
        at = at.get(feature, ())
    edges = np.unique([rows.columns[column].code(str(value)) for value in at])
    return Ale(study.model, rows, column, edges if at else quantile_edges(rows, column, grid))
