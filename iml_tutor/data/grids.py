"""Values to force on a column, and the size of a usual step in it."""

import math

import numpy as np

from iml_tutor.core.errors import TutorError
from iml_tutor.core.notation import Array
from iml_tutor.data.table import DAY, Column, Table

MOST_POINTS = 10_000


def even_grid(table: Table, column: int, points: int, *, between: bool = False) -> Array:
    """Every category; or evenly spaced numbers over the column's range, tidy enough to type.

    A column of few values gets just those, and a column with gaps gets a gap as its last point.
    With `between`, the grid is of numbers to move to: also between those few, and never a gap.
    """
    if categories := table.columns[column].categories:
        return np.arange(len(categories), dtype=float)
    values: Array = np.unique(table.codes[:, column])
    if not len(known := values[~np.isnan(values)]):
        raise TutorError(f"{table.names[column]} has only gaps. Name the values to force.")
    is_few = len(known) <= (1 if between else points)
    grid = known if is_few else _spaced(table.columns[column], known, points)
    return grid if between else np.append(grid, values[np.isnan(values)])


def _spaced(column: Column, values: Array, points: int) -> Array:
    grid, spacing = np.linspace(values[0], values[-1], points, retstep=True)
    if column.is_date and not (values % DAY).any():
        return np.asarray(np.unique((grid / DAY).round()) * DAY)
    # No finer than the data: nobody has 2.4 children.
    finest = 1 - math.floor(math.log10(spacing))
    enough = (n for n in range(finest) if (values.round(n) == values).all())
    return np.unique(grid.round(next(enough, finest)))


def usual_steps(table: Table) -> Array:
    """A usual step in each column: its standard deviation, or 1 if it has none."""
    known = np.ma.masked_invalid(table.codes)
    varies = known.ptp(axis=0).filled(0) > 0  # a constant's deviation may be 1e-17, and not 0
    return np.asarray(np.where(varies, known.std(axis=0).filled(1), 1))
