"""The commands as Python functions, on a DataFrame and a model. docs/python.md describes them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Generic, TypedDict, TypeVar, Unpack

import numpy as np
import pandas as pd

from iml_tutor import further
from iml_tutor.arguments import checked
from iml_tutor.data.bikes import load_bikes
from iml_tutor.data.frames import from_frame, to_frame
from iml_tutor.display.amounts import KEPT, refuse_long_list, refuse_long_solution
from iml_tutor.display.as_html import html, stylesheet
from iml_tutor.display.cells import Block, Room, laid_out, plain_text
from iml_tutor.display.palette import printable
from iml_tutor.display.setting import setting
from iml_tutor.display.solution import solution
from iml_tutor.display.text import Advice, Facts, Heading
from iml_tutor.display.working import opened
from iml_tutor.errors import TutorError
from iml_tutor.methods.ale import Ale
from iml_tutor.methods.all_rows import AllRows
from iml_tutor.methods.counterfactual import Counterfactuals
from iml_tutor.methods.dependence import Dependence
from iml_tutor.methods.importance import Importance
from iml_tutor.methods.shapley import Shapley
from iml_tutor.methods.surrogate import LocalSurrogate
from iml_tutor.models.given import GivenModel
from iml_tutor.models.model import forced, grid_points
from iml_tutor.reference.ask import library_check
from iml_tutor.reference.check import Check
from iml_tutor.reporting import make_report
from iml_tutor.saving import reserve_report
from iml_tutor.steps import Calculation, Detail, Step
from iml_tutor.study import Groups, Study

C = TypeVar("C", bound=Calculation)
MOST_INPUTS_SHOWN = 1000


class Setting(TypedDict, total=False):
    """What every function takes besides its own options."""

    target: Any
    features: Sequence[str] | None
    exclude: Sequence[str] | None
    task: str | None
    class_label: object
    test_size: float
    seed: int


@dataclass(frozen=True, repr=False)
class Shown:
    """Text at the prompt, and tables and figures in a notebook."""

    blocks: Sequence[Block]

    def __repr__(self) -> str:
        sections = laid_out(self.blocks, Room(88, 0))
        return "\n".join(printable(plain_text(line)) for _, lines in sections for line in lines)

    def _repr_html_(self) -> str:
        return f'<style>{stylesheet()}</style><div class="iml">{html(self.blocks)}</div>'


@dataclass(frozen=True, repr=False, eq=False)
class Result(Generic[C]):
    calculation: C
    values: pd.Series | pd.DataFrame
    study: Study

    def __getitem__(self, step_id: str) -> Step:
        return self.calculation[step_id]

    def steps(self, detail: Detail = "all") -> list[Step]:
        refuse_long_list(self.calculation, detail, KEPT)
        return list(self.calculation.steps(detail))

    def check(self) -> Check:
        """Asks scikit-learn or shap for the same numbers."""
        return library_check(self.calculation)

    def open(self, step_id: str) -> Shown:
        """What one number is made from."""
        return Shown(opened(self[step_id], MOST_INPUTS_SHOWN))

    def show(self, detail: Detail | None = None) -> Shown:
        detail = detail or ("all" if self.calculation.hand_sized else "summary")
        refuse_long_solution(self.calculation, detail, KEPT)
        title, facts = setting(self.calculation, self.study)
        working = [
            block for block in solution(self.calculation, detail) if not isinstance(block, Advice)
        ]
        return Shown([Heading(title, top=True), Facts(facts), *working])

    def __repr__(self) -> str:
        return repr(self.show())

    def _repr_html_(self) -> str:
        return self.show()._repr_html_()


def bikes() -> pd.DataFrame:
    """The bike table of the lessons, by date. Its target is `count`."""
    table = load_bikes()
    frame = to_frame(table.columns, table.codes).assign(count=table.target)
    return frame.astype({"count": int}).set_axis(pd.Index(table.labels, name="date"))


def _study(data: pd.DataFrame, model: Any, **setting: Unpack[Setting]) -> Study:
    if unknown := setting.keys() - Setting.__annotations__.keys():
        raise TypeError(f"There is no option {min(unknown)!r}.")
    is_name = isinstance(model, str)
    features, label = setting.get("features"), setting.get("class_label")
    return Study(
        model if is_name else Study.model_name,
        None if features is None else tuple(features),
        setting.get("test_size", Study.test_size),
        setting.get("seed", Study.seed),
        data=from_frame(data, setting.get("target")),
        given=None if is_name else GivenModel(model, getattr(model, "__name__", "the model")),
        task=setting.get("task"),
        class_label=None if label is None else str(label),
        exclude=tuple(setting.get("exclude") or ()),
    )


def _row(data: pd.DataFrame, row: object) -> str:
    """From the frame's own label to our number, which counts from 1."""
    if row is None:
        return "1"
    places = data.index.get_indexer_for([row])
    if len(places) != 1 or places[0] < 0:
        raise TutorError(f"The frame's index must hold the row {row!r}, and only once.")
    return str(places[0] + 1)


def _texts(changes: Mapping[str, object] | None) -> dict[str, str]:
    return {name: str(value) for name, value in (changes or {}).items()}


@checked
def shapley(
    data: pd.DataFrame,
    model: Any,
    *,
    row: object = None,
    changes: Mapping[str, object] | None = None,
    groups: Groups | None = None,
    background: int | str | None = None,
    game: str = "background",
    method: str = "exact",
    samples: int | None = None,
    **setting: Unpack[Setting],
) -> Result[Shapley]:
    """Shapley values of the row with this index label, or of the first."""
    study = _study(data, model, **setting)
    options: dict[str, Any] = {
        "changes": _texts(changes),
        "groups": groups,
        "background": background,
    }
    if method == "exact" and samples is None:
        result = study.shapley(_row(data, row), game=game, **options)
    elif method != "exact" and game == "background":
        result = further.estimate(study, method, _row(data, row), samples=samples, **options)
    else:
        raise TutorError("`samples` is for an estimate, and `game` for exact values.")
    return Result(result, pd.Series(result.values, result.names, name="phi"), study)


@checked
def shapley_all(
    data: pd.DataFrame,
    model: Any,
    *,
    groups: Groups | None = None,
    background: int | str | None = None,
    most_rows: int | None = None,
    **setting: Unpack[Setting],
) -> Result[AllRows]:
    """Exact Shapley values of every row, or of a sample of `most_rows`."""
    study = _study(data, model, **setting)
    result = study.all_rows(groups=groups, background=background, most_rows=most_rows)
    index = data.index[[int(label) - 1 for label in result.table.labels]]
    return Result(result, pd.DataFrame(result.values, index, list(result.names)), study)


@checked
def importance(
    data: pd.DataFrame,
    model: Any,
    *,
    loss: str | None = None,
    repeats: int = 5,
    on: str | None = None,
    groups: Groups | None = None,
    **setting: Unpack[Setting],
) -> Result[Importance]:
    """Permutation importance. It needs a `target`."""
    study = _study(data, model, **setting)
    result = study.importance(loss=loss, repeats=repeats, on=on, groups=groups)
    return Result(result, pd.Series(result.values, result.names, name="importance"), study)


@checked
def pdp(
    data: pd.DataFrame,
    model: Any,
    *names: str,
    grid: int | None = None,
    at: Mapping[str, Sequence[object]] | None = None,
    ice: bool = False,
    background: int | str | None = None,
    **setting: Unpack[Setting],
) -> Result[Dependence]:
    """Partial dependence on one feature or two. `at` gives the values to force, by feature."""
    study, given = _study(data, model, **setting), dict(at or {})
    values = [list(map(str, given.pop(name))) if name in given else None for name in names]
    if given:
        raise TutorError(f"There are values for {next(iter(given))}, which is not forced.")
    result = study.pdp(names, grid=grid, at=values, ice=ice, background=background)
    points = to_frame(result.features, grid_points(result.axes))
    index = points.set_index(list(points.columns)).index
    return Result(result, pd.Series(result.values.ravel(), index, name="pd"), study)


@checked
def ale(
    data: pd.DataFrame,
    model: Any,
    feature: str,
    *,
    grid: int | None = None,
    background: int | str | None = None,
    **setting: Unpack[Setting],
) -> Result[Ale]:
    """Accumulated local effects, over `grid` intervals."""
    study = _study(data, model, **setting)
    result = further.ale(study, feature, grid=grid, background=background)
    edges = to_frame([result.feature], result.edges[:, None])[result.feature.name]
    return Result(result, pd.Series(result.values, edges, name="ale"), study)


@checked
def surrogate(
    data: pd.DataFrame,
    model: Any,
    *,
    row: object = None,
    width: float | None = None,
    samples: int | None = None,
    **setting: Unpack[Setting],
) -> Result[LocalSurrogate]:
    """The slopes of a line that is fitted to the model around one row."""
    study = _study(data, model, **setting)
    result = further.surrogate(study, _row(data, row), width=width, samples=samples)
    return Result(result, pd.Series(result.values[1:], result.names, name="slope"), study)


@checked
def counterfactual(
    data: pd.DataFrame,
    model: Any,
    *,
    row: object = None,
    goal: float | None = None,
    fixed: Sequence[str] = (),
    most_changes: int = 2,
    **setting: Unpack[Setting],
) -> Result[Counterfactuals]:
    """The changed rows that reach the goal, the nearest first."""
    study = _study(data, model, **setting)
    result = further.counterfactual(
        study, _row(data, row), goal=goal, fixed=fixed, most_changes=most_changes
    )
    own = result.row[None]
    rows = np.vstack([own[:0], *(forced(own, each.columns, each.values) for each in result.found)])
    return Result(result, to_frame(study.table.columns, rows), study)


@checked
def report(
    data: pd.DataFrame,
    model: Any,
    path: str | Path,
    *,
    groups: Groups | None = None,
    background: int | str | None = None,
    check: bool = True,
    force: bool = False,
    **setting: Unpack[Setting],
) -> list[Check]:
    """Writes all methods as one HTML page, and returns its library checks."""
    save = reserve_report(Path(path), force=force)
    made = make_report(
        _study(data, model, **setting), groups=groups, background=background, check=check
    )
    save(made.html)
    return made.checks
