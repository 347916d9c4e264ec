"""A summary of some of a study's rows."""

from collections.abc import Sequence
from dataclasses import replace

from iml_tutor.course.statistics.summary.calculation import Summary
from iml_tutor.study import Study


def explain(study: Study, *, on: str, also: Sequence[str]) -> Summary:
    tables = {"all": study.table, "train": study.training, "test": study.held_out}
    rows = study.rows(study.hand_rows) if study.hand_rows else tables[on]
    wider = replace(study, features=(*rows.names, *also)).rows(rows.labels)
    return Summary(wider, lambda: study.model.predict(rows.codes))
