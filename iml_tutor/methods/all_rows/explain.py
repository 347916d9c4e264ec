"""The Shapley values of all rows, on a table and a model."""

from contextlib import suppress
from typing import cast

import numpy as np

from iml_tutor.core.errors import TutorError
from iml_tutor.core.shared_options import Background, Groups
from iml_tutor.data.groups import grouped
from iml_tutor.methods.all_rows.calculation import AllRows
from iml_tutor.methods.all_rows.options import MOST_ROWS
from iml_tutor.methods.importance.calculation import Importance
from iml_tutor.methods.registry import METHODS
from iml_tutor.methods.shapley.explain import games
from iml_tutor.methods.shapley.games import refuse_too_many
from iml_tutor.study import Study

MOST_ROWS_EXPLAINED = 5000


def explain(
    study: Study,
    *,
    most_rows: int | None,
    plot: str | None,
    colour: str | None,
    game: str,
    groups: Groups | None,
    background: Background,
) -> AllRows:
    refuse_too_many(len(grouped(study.table, groups)))
    count = len(study.table) if most_rows is None else min(len(study.table), most_rows)
    if not 1 <= count <= MOST_ROWS_EXPLAINED:
        raise TutorError(
            f"From 1 to {MOST_ROWS_EXPLAINED} rows can be explained at once. "
            f"Choose a sample with {MOST_ROWS}."
        )
    game_for, beside = games(study, game, groups, background, count), None
    with suppress(TutorError):  # without rows to score, the Shapley values stand alone
        beside = cast(Importance, METHODS["importance"].explain(study, groups=groups))
    result = AllRows(study.sample(np.arange(len(study.table)), count), game_for, beside)
    result.plotted, result.coloured_by = (
        None if name is None else result.game.player(name) for name in (plot, colour)
    )
    return result
