"""Tree SHAP on a table and a model."""

from collections.abc import Callable, Sequence
from functools import partial

from iml_tutor.core.errors import TutorError
from iml_tutor.core.shared_options import Changes, Groups
from iml_tutor.data.groups import Group, grouped
from iml_tutor.data.table import Table
from iml_tutor.methods.shapley.calculation import Shapley
from iml_tutor.methods.shapley.orderings import solver
from iml_tutor.methods.tree_shap.calculation import TreePathGame
from iml_tutor.models.trees import Trees
from iml_tutor.study import Study


def explain(
    study: Study, *, row: str | None, changes: Changes | None, by: str | None, groups: Groups | None
) -> Shapley:
    explained, players = study.row(row, changes), grouped(study.table, groups)
    solve = solver(by or "coalitions", len(players))
    return solve(tree_path_games(study, players)(explained))


def tree_path_games(study: Study, players: Sequence[Group]) -> Callable[[Table], TreePathGame]:
    if not isinstance(study.model, Trees):
        raise TutorError(
            "The tree-path game needs a sum of trees: the model tree or forest, "
            "or boosting for a number."
        )
    return partial(TreePathGame, study.model, groups=players)
