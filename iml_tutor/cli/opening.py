"""From the options that choose data and model to a study."""

import re
from dataclasses import replace
from pathlib import Path

from iml_tutor.cli.terminal import progress_shown
from iml_tutor.data.dataset import read_dataset
from iml_tutor.data.made_up import BUILT_IN, built_in
from iml_tutor.errors import TutorError
from iml_tutor.models.loading import load_model
from iml_tutor.phrases import command_line, joined, listed
from iml_tutor.study import Study


def open_study(
    *,
    data: Path | None,
    target: str | None,
    model: str,
    trust: bool,
    features: str | None,
    exclude: str | None,
    categories: str | None,
    task: str | None,
    class_label: str | None,
    test_size: float,
    seed: int,
) -> Study:
    is_file = bool(re.search(r"[./:\\]", model))
    with progress_shown():
        given = load_model(model, trust=trust) if is_file else None
        if not data or (str(data) in BUILT_IN and not data.is_file()):
            dataset = built_in(str(data or "bikes"))
        elif given:
            from iml_tutor.models.spellings import read_for

            dataset = read_for(given, data, target, listed(categories or ""))
        else:
            dataset = read_dataset(data, target, listed(categories or ""))
    is_usual = target is None or target.casefold() == dataset.table.target_name
    if not dataset.is_own and (categories or not is_usual):
        raise TutorError("--target and --categories are about your own table. Name it with --data.")
    study = Study(
        Study.model_name if given else model,
        None if features is None else listed(features),
        test_size,
        seed,
        data=dataset,
        given=given,
        task=task,
        class_label=class_label,
        exclude=listed(exclude or ""),
    )
    if not given:
        return study
    from iml_tutor.models.spellings import spelt_for
    from iml_tutor.models.trial import goes_by_place

    with progress_shown():
        if features is None and goes_by_place(given, study.table):
            raise TutorError(
                "The model knows no column names, so it must be told which is which. If it was "
                "fitted on these, in the table's order, add: "
                + command_line(["--features", joined(study.table.names)])
            )
        if dataset.is_own:
            return replace(study, data=spelt_for(given, dataset, study.table))
    return study
