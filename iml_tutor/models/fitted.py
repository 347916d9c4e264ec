"""Fitted scikit-learn models, and the trees inside those that have some."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any

import numpy as np
from sklearn import ensemble, tree
from sklearn.pipeline import Pipeline

from iml_tutor.core.notation import Array
from iml_tutor.data.groups import Group
from iml_tutor.data.table import Column, Table
from iml_tutor.models.black_box import BlackBox, blamed
from iml_tutor.models.encodings import (
    NO_DUMMY,
    REWORKED,
    Encoding,
    pipeline_encoding,
    plain_encoding,
)
from iml_tutor.models.fast.bitsets import at_most, packed, words_for
from iml_tutor.models.fast.boxes import Boxes
from iml_tutor.models.fast.conditions import MOST_PLAYERS_IN_TABLE
from iml_tutor.models.fast.tree_means import coalition_sums, grid_sums
from iml_tutor.models.fast.tree_shapley import shapley_sums
from iml_tutor.models.trees import LEAF, Trees

MOST_ENCODED_COLUMNS = 2000  # the fast path holds them as a dense array
AVERAGED_TREES = (
    *(tree.DecisionTreeRegressor, tree.ExtraTreeRegressor),
    *(tree.DecisionTreeClassifier, tree.ExtraTreeClassifier),
    *(ensemble.RandomForestRegressor, ensemble.ExtraTreesRegressor),
    *(ensemble.RandomForestClassifier, ensemble.ExtraTreesClassifier),
)


class FittedModel(BlackBox):
    def __init__(
        self,
        pipeline: Any,
        prepared: Callable[[Array], Any],
        classes: Sequence[Any] = (),
        explained: int = 0,
    ) -> None:
        """`prepared` turns codes into its input. `classes` are the table's, as it names them."""
        super().__init__(self._ask, len(classes), explained)
        self.pipeline, self.prepared, self.labels = pipeline, prepared, classes
        known = list(pipeline.classes_) if classes else []
        self.placing = np.array([[each == label for label in classes] for each in known], float)
        """From its classes to the table's. One that training never saw has the probability 0."""

    def _ask(self, rows: Array) -> Any:
        if self.classes:
            return self.pipeline.predict_proba(self.prepared(rows)) @ self.placing
        return self.pipeline.predict(self.prepared(rows))


class FittedTrees(FittedModel, Trees):
    def __init__(self, model: FittedModel, columns: Sequence[Column], encoding: Encoding) -> None:
        """Predicts as `model` does, and reads its trees for all else."""
        super().__init__(model.pipeline, model.prepared, model.labels, model.explained)
        self.columns, self.encoding, self.remedy = tuple(columns), encoding, model.remedy
        estimator = _steps_of(model.pipeline)[-1]
        trees = [each.tree_ for each in np.ravel(getattr(estimator, "estimators_", [estimator]))]

        def joined(name: str) -> Array:
            return np.concatenate([getattr(each, name) for each in trees])

        self._trees = trees
        sizes = [each.node_count for each in trees]
        self.roots = np.cumsum([0, *sizes[:-1]])
        is_leaf, shift = joined("children_left") == LEAF, np.repeat(self.roots, sizes)
        self.yes = np.where(is_leaf, LEAF, joined("children_left") + shift)
        self.no = np.where(is_leaf, LEAF, joined("children_right") + shift)
        self.samples = joined("weighted_n_node_samples")
        self.threshold = joined("threshold")
        self.gaps_answer_yes = joined("missing_go_to_left").astype(bool)
        outputs = joined("value")[:, 0]
        self.value = outputs @ self.placing[:, self.explained] if self.classes else outputs[:, 0]
        # A split on a dummy is a question about the column that the dummy came from.
        self.feature = np.where(is_leaf, 0, joined("feature"))
        self.column = encoding.columns[self.feature]
        if isinstance(estimator, ensemble.GradientBoostingRegressor):
            self.value = self.value * estimator.learning_rate
            self.start = float(estimator.init_.constant_.item())

    def question(self, node: int) -> str:
        column, threshold = self.columns[self.column[node]], self.threshold[node]
        dummy = self.encoding.dummies[self.feature[node]]
        if dummy == REWORKED:
            return f"{column.name}, as encoded column {self.feature[node] + 1}, <= {threshold:.7g}"
        if not np.isfinite(threshold):
            return f"{column.name} is no gap"
        if dummy == NO_DUMMY:
            limit = column.text(threshold) if column.is_date else f"{threshold:.7g}"
            return f"{column.name} <= {limit}"
        if len(column.categories) == 2:
            return f"{column.name} is {column.text(1 - dummy)}"
        return f"{column.name} is not {column.text(dummy)}"

    def answers(self, row: Array) -> Array:
        seen = self._as_trees_see(row[None])[0, self.feature]
        return np.where(np.isnan(seen), self.gaps_answer_yes, seen <= self.threshold)

    def _as_trees_see(self, rows: Array) -> Array:
        """Encoded and rounded to float32, which scikit-learn compares with float64 thresholds."""
        with blamed("The model"):
            return self.encoding.apply(rows).astype(np.float32)

    def answer_sets(self, nodes: Array, rows: Array) -> Array:
        """For each of these nodes, the rows that say yes to it, as a bitset."""
        seen = self._as_trees_see(rows).astype(float)
        sets = np.empty((len(nodes), words_for(len(rows))), np.uint64)
        features = self.feature[nodes]
        for feature in np.flatnonzero(np.bincount(features)):
            places = np.flatnonzero(features == feature)
            asking, cells = nodes[places], seen[:, feature]
            sets[places] = at_most(cells, self.threshold[asking])
            if (gaps := np.isnan(cells)).any():
                sets[places[self.gaps_answer_yes[asking]]] |= packed(gaps)
        return sets

    def predict_batch(self, rows: Array) -> Array:
        """Straight through the trees: the checks around them hold the lock that threads share."""
        seen, sums = np.ascontiguousarray(self._as_trees_see(rows)), np.zeros(len(rows))
        for each, root in zip(self._trees, self.roots, strict=True):
            sums += self.value[root:].take(each.apply(seen))
        return self.combined(sums)

    def coalition_means(self, background: Array, row: Array, groups: Sequence[Group]) -> Array:
        return self.combined(coalition_sums(self._boxes, background, row, groups) / len(background))

    def some_coalition_means(
        self, background: Array, row: Array, groups: Sequence[Group], coalitions: Sequence[int]
    ) -> Array:
        if len(groups) > MOST_PLAYERS_IN_TABLE or len(coalitions) < 2 * len(groups):
            return super().some_coalition_means(background, row, groups, coalitions)
        return np.asarray(self.coalition_means(background, row, groups)[list(coalitions)])

    def grid_means(self, background: Array, columns: Sequence[int], axes: Sequence[Array]) -> Array:
        # One row's own curve is quicker to predict, and would push the background's bitsets out.
        if len(columns) > 2 or len(background) == len(columns) == 1:
            return super().grid_means(background, columns, axes)
        return self.combined(grid_sums(self._boxes, background, columns, axes) / len(background))

    def shapley_shortcut(self, background: Array, rows: Array, groups: Sequence[Group]) -> Array:
        sums = shapley_sums(self._boxes, background, rows, groups) / len(background)
        return sums / len(self.roots) if self.start is None else sums

    @cached_property
    def _boxes(self) -> Boxes:
        return Boxes(self, self.answer_sets)


def _steps_of(estimator: Any) -> list[Any]:
    if type(estimator).__name__ in ("GridSearchCV", "RandomizedSearchCV"):
        return _steps_of(estimator.best_estimator_)
    if type(estimator) is not Pipeline:
        return [estimator]
    *first, last = dict(estimator.steps).values()
    return [*first, *_steps_of(last)]


def _is_sum_of_trees(estimator: Any) -> bool:
    """Exact types only: a subclass may predict in a way of its own.

    Boosted classifiers add up log-odds, so their probability is no sum over trees.
    """
    if type(estimator) is ensemble.GradientBoostingRegressor:
        return estimator.init is None
    return type(estimator) in AVERAGED_TREES and estimator.n_outputs_ == 1


def with_trees_read(
    model: FittedModel, columns: Sequence[Column], encoding: Encoding | None = None
) -> FittedModel:
    """The same model on the fast path, if that is exact for it."""
    *steps, last = _steps_of(model.pipeline)
    if not _is_sum_of_trees(last) or last.n_features_in_ > MOST_ENCODED_COLUMNS:
        return model
    encoding = encoding or pipeline_encoding(steps, model.prepared, np.arange(len(columns)))
    if encoding is None or len(encoding.columns) != last.n_features_in_:
        return model
    return FittedTrees(model, columns, encoding)


def fitted(pipeline: Pipeline, table: Table, explained: int = 0) -> FittedModel:
    """For a pipeline that takes the table's codes: `builtin.one_hot`, then an estimator."""
    model = FittedModel(pipeline, np.asarray, range(len(table.classes)), explained)
    is_plain = pipeline[0].remainder == "passthrough"
    return with_trees_read(model, table.columns, plain_encoding(pipeline[0]) if is_plain else None)
