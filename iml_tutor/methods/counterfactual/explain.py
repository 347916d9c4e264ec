"""The search for counterfactuals on a table and a model."""

import math
from collections.abc import Sequence

import numpy as np

from iml_tutor.core.errors import TutorError
from iml_tutor.core.notation import Array
from iml_tutor.core.shared_options import Background, Changes
from iml_tutor.data.grids import even_grid, usual_steps
from iml_tutor.data.table import Table
from iml_tutor.methods.counterfactual.calculation import Counterfactuals, Goal
from iml_tutor.study import Study

MOST_CHANGES_AT_ONCE = 3

FINEST_GRID, COARSEST_GRID, MOST_CHANGES_TRIED = 100, 5, 500_000


def explain(
    study: Study,
    *,
    row: str | None,
    changes: Changes | None,
    goal: float | None,
    fixed: Sequence[str],
    most_changes: int,
    background: Background,
) -> Counterfactuals:
    """Unasked, the goal is the other side of one half for a class, and else the mean prediction."""
    explained, rows = study.row(row, changes), study.others(background)
    barred = {rows.column_index(name) for name in fixed}
    free = [
        c for c, codes in enumerate(rows.codes.T) if c not in barred and not np.isnan(codes).all()
    ]
    if not free or not 1 <= most_changes <= MOST_CHANGES_AT_ONCE:
        raise TutorError(
            f"Leave a feature free, and allow from 1 to {MOST_CHANGES_AT_ONCE} changes."
        )
    if goal is not None and not math.isfinite(goal):
        raise TutorError("The goal must be a number.")
    if goal is not None and rows.classes and not 0 <= goal <= 1:
        raise TutorError(
            f"The prediction is a probability, so the goal is from 0 to 1, not {goal:g}."
        )
    choices, now = _choices(rows, free, most_changes), study.model.predict(explained.codes)[0]
    if goal is None and rows.classes:
        wanted = Goal(0.5, now <= 0.5, must_pass=True)
    else:
        value = float(f"{study.model.predict(rows.codes).mean():.4g}") if goal is None else goal
        wanted = Goal(value, value > now)
    return Counterfactuals(study.model, explained, choices, usual_steps(rows), wanted, most_changes)


def _choices(rows: Table, free: list[int], most_changes: int) -> dict[int, Array]:
    """The finest grid over the real values on which everything can be tried."""
    for points in range(FINEST_GRID, 0, -COARSEST_GRID):
        choices = {column: even_grid(rows, column, points, between=True) for column in free}
        # tries[n] counts the ways to change n of the features that have been looked at so far.
        tries = [1] + [0] * most_changes
        for values in choices.values():
            tries[1:] = [tries[n] + tries[n - 1] * len(values) for n in range(1, len(tries))]
        if sum(tries) <= MOST_CHANGES_TRIED:
            return choices
    raise TutorError(
        "There are too many changes to try. Fix more features, or allow fewer changes."
    )
