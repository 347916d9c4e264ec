"""From a Python function's arguments to a study, a method and its result."""

from collections.abc import Hashable, Iterable, Mapping
from typing import Any

import pandas as pd

from iml_tutor.api.result import Result
from iml_tutor.core.errors import TutorError
from iml_tutor.core.options import Option
from iml_tutor.core.shared_options import STUDY_OPTIONS
from iml_tutor.data.frames import from_frame
from iml_tutor.methods.registry import method_asked_for, methods_of, views_of
from iml_tutor.models.user_model import UserModel
from iml_tutor.study import Study


def study_of(arguments: dict[str, Any]) -> Study:
    """Takes the data, the model and their options out of `arguments`."""
    data, model = from_frame(arguments.pop("data"), arguments.pop("target")), arguments.pop("model")
    if arguments["class_label"] is not None:
        arguments["class_label"] = str(arguments["class_label"])
    settings = validated({o.name: arguments.pop(o.name) for o in STUDY_OPTIONS}, STUDY_OPTIONS)
    if isinstance(model, str):
        return Study(model, data=data, **settings)
    return Study(
        data=data, user_model=UserModel(model, getattr(model, "__name__", "the model")), **settings
    )


def validated(arguments: Mapping[str, Any], options: Iterable[Option]) -> dict[str, Any]:
    by_name = {option.name: option for option in options}
    return {n: by_name[n].validated(value) for n, value in arguments.items() if value is not None}


def result_of(command: str, arguments: Mapping[str, Any], **choice: bool) -> Result:
    """`arguments` are all of the function's own. `choice` picks among the command's methods."""
    own, data = {**arguments, **choice}, arguments["data"]
    study = study_of(own)
    if own.get("row") is not None:
        own["row"] = _row_number(data, own["row"])
    options = (option for method in methods_of(command) for option in method.command.all_options)
    method, settings = method_asked_for(command, validated(own, options))
    calculation = method.explain(study, **settings)
    return Result(calculation, views_of(calculation).as_pandas(calculation, data.index), study)


def _row_number(data: pd.DataFrame, row: object) -> str:
    """From the frame's own label to our number, which counts from 1."""
    places = data.index.get_indexer_for([row]) if isinstance(row, Hashable) else []
    if len(places) != 1 or places[0] < 0:
        raise TutorError(f"The frame's index must hold the row {row!r}, and only once.")
    return str(places[0] + 1)
