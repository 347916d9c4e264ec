"""The methods that begin where the first three stop, on a study."""

import math
from collections.abc import Mapping, Sequence

import numpy as np

from iml_tutor.data.groups import grouped
from iml_tutor.data.table import Table
from iml_tutor.errors import TutorError, choose
from iml_tutor.methods.ale import Ale, quantile_edges
from iml_tutor.methods.counterfactual import Counterfactuals, Goal
from iml_tutor.methods.dependence import MOST_POINTS, even_grid
from iml_tutor.methods.games import MOST_PLAYERS
from iml_tutor.methods.global_surrogate import GlobalSurrogate
from iml_tutor.methods.kernel import KernelShap, drawn_coalitions
from iml_tutor.methods.prediction_games import UnlistedGame
from iml_tutor.methods.sampling import SampledShapley, drawn_orderings
from iml_tutor.methods.shapley import Shapley
from iml_tutor.methods.surrogate import LocalSurrogate, perturbed
from iml_tutor.notation import Array
from iml_tutor.study import MOST_PREDICTIONS, Groups, Study, refuse_too_much

USUAL_SAMPLES = {"sampling": 100, "kernel": 2048, "surrogate": 5000}
MOST_SAMPLES, MOST_SAMPLED_CELLS = 100_000, 5_000_000
DEEPEST_SURROGATE, MOST_CHANGES = 6, 3
FINEST_GRID, COARSEST_GRID, MOST_CHANGES_TRIED = 100, 5, 500_000

Changes = Mapping[str, str]
Background = int | str | None


def _sample_count(samples: int | None, method: str, columns: int) -> int:
    most = min(MOST_SAMPLES, MOST_SAMPLED_CELLS // columns)
    if samples is not None and not 2 <= samples <= most:
        raise TutorError(f"The samples must be from 2 to {most}, not {samples}.")
    return samples or USUAL_SAMPLES[method]


def estimate(
    study: Study,
    method: str,
    row: str | None = None,
    *,
    samples: int | None = None,
    changes: Changes | None = None,
    groups: Groups | None = None,
    background: Background = None,
) -> Shapley:
    """`samples` counts orderings, or for the kernel coalitions."""
    method, players = choose(method, ["sampling", "kernel"], "method"), grouped(study.table, groups)
    count, samples = len(players), _sample_count(samples, method, len(players))
    explained, rows = study.row(row, changes), study.others(background)
    worths = min(samples * (count if method == "sampling" else 1), 2**count)
    refuse_too_much(
        worths * len(rows), MOST_PREDICTIONS, "Use fewer --samples or a smaller --background."
    )
    game = UnlistedGame(study.model, explained, players, rows)
    if method == "sampling":
        return SampledShapley(game, drawn_orderings(count, samples, study.seed))
    has_all = count <= MOST_PLAYERS and samples >= 2**count - 2
    return KernelShap(game, None if has_all else drawn_coalitions(count, samples, study.seed))


def ale(
    study: Study,
    feature: str,
    *,
    grid: int | None = None,
    at: Sequence[str] = (),
    background: Background = None,
) -> Ale:
    """`grid` counts intervals; `at` gives their edges instead."""
    column, rows = study.table.column_index(feature), study.background(background)
    if not 1 <= (intervals := 10 if grid is None else grid) < MOST_POINTS:
        raise TutorError(f"There can be from 1 to {MOST_POINTS - 1} intervals, not {grid}.")
    given = np.unique([rows.columns[column].code(text) for text in at])
    return Ale(study.model, rows, column, given if at else quantile_edges(rows, column, intervals))


def _scales(table: Table) -> Array:
    """A usual step in each column: its standard deviation, or 1 if it has none."""
    known = np.ma.masked_invalid(table.codes)
    varies = known.ptp(axis=0).filled(0) > 0  # a constant's deviation may be 1e-17, and not 0
    return np.asarray(np.where(varies, known.std(axis=0).filled(1), 1))


def surrogate(
    study: Study,
    row: str | None = None,
    *,
    width: float | None = None,
    samples: int | None = None,
    changes: Changes | None = None,
    background: Background = None,
) -> LocalSurrogate:
    explained, rows = study.row(row, changes), study.others(background)
    if width is None:
        width = round(0.75 * math.sqrt(len(rows.columns)), 2)  # LIME's own
    if not 1e-6 < width < 1e6:
        raise TutorError(f"The width must be a number above 0, such as 1, not {width:g}.")
    drawn = perturbed(rows, _sample_count(samples, "surrogate", len(rows.columns)), study.seed)
    return LocalSurrogate(study.model, explained, drawn, _scales(rows), width)


def rules(
    study: Study, *, depth: int | None = None, background: Background = None
) -> GlobalSurrogate:
    """Judged on the held-out rows, if there are any."""
    if not 1 <= (depth := 3 if depth is None else depth) <= DEEPEST_SURROGATE:
        raise TutorError(f"The depth must be from 1 to {DEEPEST_SURROGATE}, not {depth}.")
    rows = study.background(background)
    return GlobalSurrogate(
        study.model, rows, depth, study.held_out if len(study.held_out) > 1 else rows
    )


def counterfactual(
    study: Study,
    row: str | None = None,
    *,
    goal: float | None = None,
    fixed: Sequence[str] = (),
    most_changes: int = 2,
    changes: Changes | None = None,
    background: Background = None,
) -> Counterfactuals:
    """Unasked, the goal is the other side of one half for a class, and else the mean prediction."""
    explained, rows = study.row(row, changes), study.others(background)
    barred = {rows.column_index(name) for name in fixed}
    free = [
        c for c, codes in enumerate(rows.codes.T) if c not in barred and not np.isnan(codes).all()
    ]
    if not free or not 1 <= most_changes <= MOST_CHANGES:
        raise TutorError(f"Leave a feature free, and allow from 1 to {MOST_CHANGES} changes.")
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
    return Counterfactuals(study.model, explained, choices, _scales(rows), wanted, most_changes)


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
