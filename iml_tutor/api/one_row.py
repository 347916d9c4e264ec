"""The Python functions that explain one prediction."""

from collections.abc import Sequence
from typing import Any

import pandas as pd

from iml_tutor.api.arguments import result_of
from iml_tutor.api.result import Result
from iml_tutor.core.shared_options import Background, Changes, Groups


def shapley(
    data: pd.DataFrame,
    model: Any,
    *,
    row: object = None,
    changes: Changes | None = None,
    groups: Groups | None = None,
    background: Background = None,
    game: str = "background",
    by: str | None = None,
    method: str = "exact",
    samples: int | None = None,
    interactions: bool = False,
    target: Any = None,
    features: Sequence[str] | None = None,
    exclude: Sequence[str] = (),
    task: str | None = None,
    class_label: object = None,
    test_size: float = 0.25,
    seed: int = 0,
) -> Result:
    """Shapley values of the row with this index label, or of the first."""
    return result_of("shapley", locals())


def surrogate(
    data: pd.DataFrame,
    model: Any,
    *,
    row: object = None,
    changes: Changes | None = None,
    width: float | None = None,
    samples: int | None = None,
    background: Background = None,
    target: Any = None,
    features: Sequence[str] | None = None,
    exclude: Sequence[str] = (),
    task: str | None = None,
    class_label: object = None,
    test_size: float = 0.25,
    seed: int = 0,
) -> Result:
    """The slopes of a line that is fitted to the model around one row."""
    return result_of("surrogate", locals())


def counterfactual(
    data: pd.DataFrame,
    model: Any,
    *,
    row: object = None,
    changes: Changes | None = None,
    goal: float | None = None,
    fixed: Sequence[str] = (),
    most_changes: int = 2,
    background: Background = None,
    target: Any = None,
    features: Sequence[str] | None = None,
    exclude: Sequence[str] = (),
    task: str | None = None,
    class_label: object = None,
    test_size: float = 0.25,
    seed: int = 0,
) -> Result:
    """The changed rows that reach the goal, the nearest first."""
    return result_of("counterfactual", locals())
