"""Permutation importance and partial dependence, asked of scikit-learn."""

import warnings
from collections.abc import Callable, Sequence
from statistics import fmean
from typing import Self

import numpy as np
from sklearn import metrics
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.inspection import partial_dependence, permutation_importance

from iml_tutor.data.groups import Group, grouped
from iml_tutor.methods.dependence import Dependence
from iml_tutor.methods.importance import Importance
from iml_tutor.notation import Array
from iml_tutor.reference.check import MOST_PREDICTIONS_ASKED, Check
from iml_tutor.reference.stand_ins import StandIns
from iml_tutor.steps import Step, joined

METRICS = {
    "mae": metrics.mean_absolute_error,
    "mse": metrics.mean_squared_error,
    "r2": metrics.r2_score,
    "brier": metrics.brier_score_loss,
    "log-loss": metrics.log_loss,
    "error": metrics.zero_one_loss,
}
MOST_SHUFFLED_ROWS_ASKED = 2_000_000
FEATURES_ASKED_OF_MANY = 3


class Predictor(RegressorMixin, BaseEstimator):  # type: ignore[misc]
    """A prediction function, dressed as the fitted estimator that scikit-learn expects."""

    def __init__(self, function: Callable[[Array], Array]) -> None:
        self.function = function

    def __sklearn_is_fitted__(self) -> bool:
        return True

    def fit(self, rows: Array, target: Array) -> Self:
        return self

    def predict(self, rows: Array) -> Array:
        return self.function(rows)


def _scorer(importance: Importance) -> Callable[[Predictor, Array, Array], float]:
    """Scores grow as a model gets better, so a loss gets a minus."""
    name, classes = importance.loss.name, range(len(importance.table.classes))

    def score(predictor: Predictor, rows: Array, actuals: Array) -> float:
        answers = predictor.predict(rows)
        if name in ("brier", "log-loss"):
            # Rounding can leave probabilities a hair outside 0 to 1, and their sum a hair off 1.
            with warnings.catch_warnings():
                warnings.filterwarnings("ignore", "The y_prob values do not sum to one")
                return -float(METRICS[name](actuals, answers.clip(0, 1), labels=classes))
        value = float(METRICS[name](actuals, answers.argmax(axis=1) if classes else answers))
        return value - 1 if name == "r2" else -value

    return score


def check_importance(importance: Importance) -> Check:
    table, actuals, groups = importance.table, importance.actuals.astype(float), importance.groups
    players, note = groups if importance.seed is not None else grouped(table), ""
    if len(table) * len(importance.shuffles) > MOST_SHUFFLED_ROWS_ASKED:
        # The library shuffles every column, so the unasked ones stand in as one.
        groups = tuple(importance.ranking[:FEATURES_ASKED_OF_MANY])
        rest = tuple(c for group in importance.ranking[len(groups) :] for c in group.columns)
        players = (*groups, Group("", rest)) if rest else groups
        note = f"Checked on the top {len(groups)} of the {len(importance.groups)} features."
    stand_ins, scorer = StandIns(importance.model, table.codes, players), _scorer(importance)
    predictor = Predictor(stand_ins.probabilities if table.classes else stand_ins.predict)
    score = scorer(predictor, stand_ins.table, actuals)
    ours, theirs = [importance.mean_error(), *map(importance.importance, groups)], [-score]
    if importance.seed is None:
        for group in groups:
            index = players.index(group)
            tables = (_shuffled(stand_ins.table, index, rows) for rows in importance.sources[group])
            theirs.append(fmean([score - scorer(predictor, each, actuals) for each in tables]))
        function = METRICS[importance.loss.name].__name__
        note = "permutation_importance takes no given shuffles, so its metric is run on them."
    else:
        function, repeats = "permutation_importance", len(importance.repeats(groups[0]))
        result = permutation_importance(
            predictor,
            stand_ins.table,
            actuals,
            scoring=scorer,
            n_repeats=repeats,
            random_state=importance.seed,
        )
        ours += map(importance.spread, groups)
        theirs += [*result.importances_mean[: len(groups)], *result.importances_std[: len(groups)]]
    precision = importance.model.precision
    return Check("scikit-learn", function, ours, np.array(theirs), note, precision=precision)


def _shuffled(table: Array, column: int, sources: Array) -> Array:
    copy = table.copy()
    copy[:, column] = table[sources, column]
    return copy


def check_dependence(dependence: Dependence) -> Check:
    codes = dependence.background.codes
    if (most := MOST_PREDICTIONS_ASKED // len(dependence.points)) < len(codes):
        reason = f"It would take too long. It can check a --background of up to {most}."
        return Check.skipped("scikit-learn", "partial_dependence", reason)

    def predict(rows: Array) -> Array:
        # Fractions reach the model as they were: in floats, 0.1 + 0.2 <= 0.3 would be false.
        return dependence.model.predict(np.frompyfunc(exact.get, 1, 1)(rows)).astype(float)

    if is_exact := codes.dtype == object:
        exact = {float(code): code for code in np.concatenate([codes.ravel(), *dependence.axes])}
    result = partial_dependence(
        Predictor(predict if is_exact else dependence.model.predict),
        codes.astype(float),
        list(dependence.columns),
        custom_values={
            column: axis.astype(float)
            for column, axis in zip(dependence.columns, dependence.axes, strict=True)
        },
        method="brute",  # the default for trees, "recursion", is another quantity
        kind="both" if dependence.with_ice else "average",
    )
    means = [dependence.pd(point) for point in dependence.points]
    ours: list[Sequence[Step]] = [means]
    theirs = result["average"].ravel()
    if dependence.with_ice:
        ours += (step.inputs for step in means)
        by_point = result["individual"].reshape(len(dependence.background), -1).T
        theirs = np.append(theirs, by_point)
    if dependence.own:
        own = check_dependence(dependence.own)
        ours.append(own.ours[len(means) :])
        theirs = np.append(theirs, own.theirs[len(means) :])
    precision = dependence.model.precision
    return Check("scikit-learn", "partial_dependence", joined(ours), theirs, precision=precision)
