"""Exact Shapley values on a table and a model."""

from collections.abc import Callable, Sequence
from functools import partial

from iml_tutor.core.errors import TutorError
from iml_tutor.core.limits import MOST_PREDICTIONS, refuse_too_much
from iml_tutor.core.options import Option
from iml_tutor.core.shared_options import BACKGROUND, Background, Changes, Groups
from iml_tutor.data.groups import Group, grouped
from iml_tutor.data.table import Table
from iml_tutor.methods.shapley.calculation import Shapley
from iml_tutor.methods.shapley.orderings import solver
from iml_tutor.methods.shapley.prediction_games import BackgroundGame, PredictionGame, UnlistedGame
from iml_tutor.methods.tree_shap.explain import tree_path_games
from iml_tutor.models.trees import Trees
from iml_tutor.study import Study


def explain(
    study: Study,
    *,
    row: str | None,
    changes: Changes | None,
    by: str | None,
    game: str,
    groups: Groups | None,
    background: Background,
) -> Shapley:
    explained = study.row(row, changes)
    solve = solver(by or "coalitions", len(grouped(study.table, groups)))
    return solve(games(study, game, groups, background)(explained))


def games(
    study: Study, game: str, groups: Groups | None, background: Background, explained: int = 1
) -> Callable[[Table], PredictionGame]:
    """Makes the game for a table of one row. So many rows are to be `explained`."""
    players = grouped(study.table, groups)
    if game == "tree-path":
        if background is not None:
            raise TutorError(f"The tree-path game uses no background rows. Drop {BACKGROUND}.")
        return tree_path_games(study, players)
    rows = study.others(background)
    if not isinstance(study.model, Trees):
        remedy = f"Use a smaller {BACKGROUND}, fewer players, or fewer rows."
        refuse_too_much(explained * 2 ** len(players) * len(rows), MOST_PREDICTIONS, remedy)
    return partial(BackgroundGame, study.model, groups=players, background=rows)


def game_to_estimate(
    study: Study,
    row: Table,
    players: Sequence[Group],
    background: Background,
    worths: int,
    samples: Option,
) -> UnlistedGame:
    rows = study.others(background)
    remedy = f"Use fewer {samples} or a smaller {BACKGROUND}."
    refuse_too_much(min(worths, 2 ** len(players)) * len(rows), MOST_PREDICTIONS, remedy)
    return UnlistedGame(study.model, row, players, rows)
