"""Partial dependence as a problem to work by hand."""

import numpy as np

from iml_tutor.core.errors import TutorError, at
from iml_tutor.marking.entries import Entries, as_table
from iml_tutor.marking.form_fields import (
    MODEL_FIELD,
    TABLE_FIELD,
    FormField,
    typed_grid,
    written_grid,
)
from iml_tutor.marking.read_model import MODEL_KEYS, read_model, refuse_too_much_by_hand
from iml_tutor.marking.read_table import codes_of, read_table
from iml_tutor.methods.contract import ProblemFormat, Statement
from iml_tutor.methods.pdp.calculation import PartialDependence


def read(entries: Entries) -> PartialDependence:
    table = read_table(entries)
    model = read_model(entries, table)
    with at("grid"):
        grid = as_table(entries["grid"], "{ a = [1, 2, 3] }")
        if len(grid) not in (1, 2):
            raise TutorError("Give the values to force for one feature, or for two.")
        columns = [table.column_index(name) for name in grid]
        axes = [
            np.unique(codes_of(table.columns[column], values))
            for column, values in zip(columns, grid.values(), strict=True)
        ]
        dependence = PartialDependence(model, table, columns, axes, ice=len(columns) == 1)
    refuse_too_much_by_hand(len(dependence.points), table)
    return dependence


def statement(dependence: PartialDependence, entries: Entries) -> Statement:
    pairs = zip(dependence.features, dependence.axes, strict=True)
    grid = "; ".join(f"{f.name} = {', '.join(map(f.text, axis))}" for f, axis in pairs)
    return Statement({"Grid": grid}, dependence.model, dependence.background, brief={})


_FORCE = FormField(
    "Force", "A line for each of one or two features.", "size = 40, 80", typed_grid, written_grid, 2
)
FORMATS = {
    "pdp": ProblemFormat(
        "Partial dependence",
        ["columns", "rows", "grid"],
        [*MODEL_KEYS, "target"],
        read,
        statement,
        [TABLE_FIELD, MODEL_FIELD, _FORCE],
        results=["pd"],
    )
}
