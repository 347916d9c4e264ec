"""The methods, on a table and a model: what every front end starts from."""

import math
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

import numpy as np

from iml_tutor.data.groups import Group, grouped
from iml_tutor.data.table import Table
from iml_tutor.errors import TutorError, choose
from iml_tutor.methods.all_rows import AllRows
from iml_tutor.methods.dependence import MOST_POINTS, Dependence, even_grid
from iml_tutor.methods.games import refuse_too_many
from iml_tutor.methods.importance import Importance, seeded_shuffles
from iml_tutor.methods.losses import loss_named
from iml_tutor.methods.orderings import solver
from iml_tutor.methods.prediction_games import BackgroundGame, PredictionGame
from iml_tutor.methods.shapley import Shapley
from iml_tutor.methods.tree_shap import TreePathGame
from iml_tutor.models.scale import refuse_another_scale
from iml_tutor.models.trees import Trees
from iml_tutor.notation import Array
from iml_tutor.subject import FEWEST_ROWS, Subject

Groups = Mapping[str, Sequence[str]]

MOST_REPEATS = 1000
MOST_ROWS_EXPLAINED = 5000
MOST_PREDICTIONS_KEPT = 60_000_000
MOST_PREDICTIONS = 1_000_000_000


def refuse_too_much(predictions: int, limit: int, remedy: str) -> None:
    if predictions > limit:
        raise TutorError(
            f"That needs {predictions} predictions, and the limit is {limit}. {remedy}"
        )


class Study(Subject):
    def shapley(
        self,
        row: str | None = None,
        *,
        changes: Mapping[str, str] | None = None,
        groups: Groups | None = None,
        background: int | str | None = None,
        by: str | None = None,
        game: str = "background",
    ) -> Shapley:
        explained = self.row(row, changes)
        solve = solver(by or "coalitions", len(grouped(self.table, groups)))
        return solve(self._games(game, groups, background)(explained))

    def all_rows(
        self,
        *,
        groups: Groups | None = None,
        background: int | str | None = None,
        game: str = "background",
        most_rows: int | None = None,
    ) -> AllRows:
        """`most_rows` explains a seeded sample in place of all."""
        refuse_too_many(len(grouped(self.table, groups)))
        count = len(self.table) if most_rows is None else min(len(self.table), most_rows)
        if not 1 <= count <= MOST_ROWS_EXPLAINED:
            raise TutorError(
                f"From 1 to {MOST_ROWS_EXPLAINED} rows can be explained at once. "
                "Choose a sample with --most-rows."
            )
        game_for, beside = self._games(game, groups, background, count), None
        with suppress(TutorError):  # without rows to score, the Shapley values stand alone
            beside = self.importance(groups=groups)
        return AllRows(self.sample(np.arange(len(self.table)), count), game_for, beside)

    def _games(
        self,
        game: str,
        groups: Groups | None,
        background: int | str | None,
        explained: int = 1,
    ) -> Callable[[Table], PredictionGame]:
        """Makes the game for a table of one row."""
        players = grouped(self.table, groups)
        if choose(game, ["background", "tree-path"], "game") == "background":
            rows = self.others(background)
            if not isinstance(self.model, Trees):
                remedy = "Use a smaller --background, fewer players, or fewer rows."
                refuse_too_much(explained * 2 ** len(players) * len(rows), MOST_PREDICTIONS, remedy)
            return partial(BackgroundGame, self.model, groups=players, background=rows)
        if background is not None:
            raise TutorError("The tree-path game uses no background rows. Drop --background.")
        if not isinstance(self.model, Trees):
            raise TutorError(
                "The tree-path game needs a sum of trees: the model tree or forest, "
                "or boosting for a number."
            )
        return partial(TreePathGame, self.model, groups=players)

    def importance(
        self,
        *,
        loss: str | None = None,
        repeats: int = 5,
        on: str | None = None,
        groups: Groups | None = None,
        shuffle_seed: int | None = None,
    ) -> Importance:
        seed = self.seed if shuffle_seed is None else shuffle_seed
        if not 1 <= repeats <= MOST_REPEATS:
            raise TutorError(f"Repeats must be from 1 to {MOST_REPEATS}, not {repeats}.")
        table = self.rows(self.hand_rows) if self.hand_rows else self.scored_rows(on)
        players = grouped(table, groups)
        remedy = "Use fewer --repeats, features or rows."
        refuse_too_much(len(table) * len(players) * repeats, MOST_PREDICTIONS_KEPT, remedy)
        return self.scoring(
            table, loss, dict.fromkeys(players, seeded_shuffles(len(table), repeats, seed)), seed
        )

    def scoring(
        self,
        table: Table,
        loss: str | None,
        shuffles: Mapping[Group, Array],
        seed: int | None = None,
    ) -> Importance:
        """With no shuffles, it gives the loss alone."""
        measure = loss_named(loss, classes=len(table.classes))
        if table.classes and not measure.reads:  # the probability is then compared with 1 or 0
            is_it = np.asarray(table.target == self.explained_class(), float)
            table = replace(table, target=is_it, classes=())
        model = self.any_class_model if measure.reads else self.model
        return Importance(model, table, measure, shuffles, seed)

    def scored_rows(self, on: str | None) -> Table:
        if self.table.target is None:
            raise TutorError(
                "Importance compares predictions with true values. Name them with --target."
            )
        if self.given and on:
            raise TutorError("A model that arrives trained is scored on all rows. Drop --on.")
        on = on or ("test" if self.held_out else "train")
        table = self.held_out if choose(on, ["test", "train"], "set") == "test" else self.training
        if self.given and (gaps := np.isnan(self.table.target)).any():
            table = table.with_rows(np.flatnonzero(~gaps))
        if len(table) < FEWEST_ROWS:
            remedy = f"Raise the test size of {self.test_size:g}, or score on the training rows."
            raise TutorError(f"There are too few rows to shuffle. {'' if self.given else remedy}")
        if self.given and self.given.is_function and not table.classes:
            refuse_another_scale(self.model, table)
        return table

    def pdp(
        self,
        features: Sequence[str],
        *,
        grid: int | None = None,
        at: Sequence[Sequence[str] | None] = (),
        ice: bool = False,
        background: int | str | None = None,
        row: str | None = None,
        changes: Mapping[str, str] | None = None,
    ) -> Dependence:
        """`at` gives the values to force, for the first feature or for both, in place of a grid.

        A `row`, or `changes` to one, adds that row's own curve.
        """
        own = self.row(row, changes) if row or changes else None
        if len(features) not in (1, 2):
            raise TutorError(f"Partial dependence takes one feature or two, not {len(features)}.")
        if len(at) > len(features):
            raise TutorError("There are more lists of values than features. Give one list each.")
        if (ice or own) and len(features) == 2:
            raise TutorError("ICE curves follow one feature. Leave out the second.")
        if grid is None:
            grid = 20 if len(features) == 1 else 10
        if not 2 <= grid <= MOST_POINTS:
            raise TutorError(f"A grid has from 2 to {MOST_POINTS} points, not {grid}.")

        columns = [self.table.column_index(name) for name in features]
        axes = [even_grid(self.training, column, grid) for column in columns]
        for index, texts in enumerate(at):
            if texts is None:
                continue
            if not texts:
                raise TutorError("The list of values to force is empty. Write it like 10,20,30.")
            codes = [self.table.columns[columns[index]].code(text) for text in texts]
            axes[index] = np.unique(np.array(codes, dtype=float))
        rows = self.background(background)
        limit = MOST_PREDICTIONS_KEPT if ice else MOST_PREDICTIONS
        refuse_too_much(
            len(rows) * math.prod(map(len, axes)), limit, "Use a smaller --background or --grid."
        )
        return Dependence(self.model, rows, columns, axes, ice=ice, own=own)
