"""The Python functions that explain a model over many rows."""

from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd

from iml_tutor.api.arguments import result_of
from iml_tutor.api.result import Result
from iml_tutor.core.shared_options import Background, Changes, Groups


def importance(
    data: pd.DataFrame,
    model: Any,
    *,
    loss: str | None = None,
    repeats: int = 5,
    on: str | None = None,
    shuffle_seed: int | None = None,
    groups: Groups | None = None,
    target: Any = None,
    features: Sequence[str] | None = None,
    exclude: Sequence[str] = (),
    task: str | None = None,
    class_label: object = None,
    test_size: float = 0.25,
    seed: int = 0,
) -> Result:
    """Permutation importance. It needs a `target`."""
    return result_of("importance", locals())


def pdp(
    data: pd.DataFrame,
    model: Any,
    *forced: str,
    grid: int | None = None,
    at: Mapping[str, Sequence[object]] | None = None,
    ice: bool = False,
    row: object = None,
    changes: Changes | None = None,
    background: Background = None,
    target: Any = None,
    features: Sequence[str] | None = None,
    exclude: Sequence[str] = (),
    task: str | None = None,
    class_label: object = None,
    test_size: float = 0.25,
    seed: int = 0,
) -> Result:
    """Partial dependence on one feature or two."""
    return result_of("pdp", locals())


def ale(
    data: pd.DataFrame,
    model: Any,
    feature: str,
    *,
    grid: int | None = None,
    at: Sequence[object] | Mapping[str, Sequence[object]] | None = None,
    background: Background = None,
    target: Any = None,
    features: Sequence[str] | None = None,
    exclude: Sequence[str] = (),
    task: str | None = None,
    class_label: object = None,
    test_size: float = 0.25,
    seed: int = 0,
) -> Result:
    """Accumulated local effects, over `grid` intervals."""
    return result_of("ale", locals())


def shapley_all(
    data: pd.DataFrame,
    model: Any,
    *,
    groups: Groups | None = None,
    background: Background = None,
    game: str = "background",
    most_rows: int | None = None,
    plot: str | None = None,
    colour: str | None = None,
    target: Any = None,
    features: Sequence[str] | None = None,
    exclude: Sequence[str] = (),
    task: str | None = None,
    class_label: object = None,
    test_size: float = 0.25,
    seed: int = 0,
) -> Result:
    """Exact Shapley values of every row, or of a sample of `most_rows`."""
    return result_of("shapley", locals(), all_rows=True)


def global_surrogate(
    data: pd.DataFrame,
    model: Any,
    *,
    depth: int = 3,
    background: Background = None,
    target: Any = None,
    features: Sequence[str] | None = None,
    exclude: Sequence[str] = (),
    task: str | None = None,
    class_label: object = None,
    test_size: float = 0.25,
    seed: int = 0,
) -> Result:
    """A short tree that is grown on the model's predictions."""
    return result_of("surrogate", locals(), whole_model=True)
