"""Our models, in the form that scikit-learn's inspection functions take."""

from collections.abc import Callable
from typing import Self

from sklearn.base import BaseEstimator, RegressorMixin

from iml_tutor.core.notation import Array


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
