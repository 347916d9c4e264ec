"""A local surrogate as a problem to work by hand."""

from dataclasses import replace

from iml_tutor.core.errors import at
from iml_tutor.core.notation import plain
from iml_tutor.marking.entries import Entries
from iml_tutor.marking.form_fields import (
    EXPLAIN_FIELD,
    MODEL_FIELD,
    TABLE_FIELD,
    plain_field,
    row_field,
)
from iml_tutor.marking.read_model import MODEL_KEYS, read_model
from iml_tutor.marking.read_table import above_zero, read_instance, read_scales, read_table
from iml_tutor.methods.contract import ProblemFormat, Statement
from iml_tutor.methods.surrogate.calculation import LocalSurrogate
from iml_tutor.methods.surrogate.views import neighbourhood_facts


def read(entries: Entries) -> LocalSurrogate:
    table = read_table(entries)
    model = read_model(entries, table)
    row, scales = read_instance(entries["instance"], table.columns), read_scales(entries, table)
    with at("width"):
        width = float(above_zero(entries["width"]))
    return LocalSurrogate(model, row, replace(table, row_noun="sample"), scales, width)


def statement(result: LocalSurrogate, entries: Entries) -> Statement:
    columns = result.samples.columns
    steps = [
        f"{plain(scale)} for {column.name}"
        for column, scale in zip(columns, result.scales, strict=True)
        if not column.categories
    ]
    offsets = [f"(sample − explained) / step; a step is {', '.join(steps)}"] if steps else []
    if len(steps) < len(columns):
        offsets.append("−1 for another word, 0 for the same")
    facts = neighbourhood_facts(result)
    conventions = {
        "Offsets": "; ".join(offsets),
        "Weight": f"exp(−(distance / {plain(result.width)})² / 2); distance = √(sum of offsets²)",
    }
    brief = {"Explain": facts["Values"]} | conventions
    return Statement(facts | conventions, result.model, result.samples, brief)


_SAMPLES = "size  garden\n60    0\n100   0\n60    1\n100   1"
_FIELDS = [
    TABLE_FIELD._replace(label="Samples", example=_SAMPLES),
    MODEL_FIELD._replace(lines=1),
    EXPLAIN_FIELD._replace(example="size = 80, garden = 1"),
    row_field(
        "Steps",
        "What counts as a distance of 1. A column left out has 1.",
        "size = 20",
        "scale",
    ),
    plain_field("Width", "A weight is exp(−(distance / width)² / 2).", "1", "width"),
]
FORMATS = {
    "surrogate": ProblemFormat(
        "A local surrogate",
        ["columns", "rows", "instance", "width"],
        [*MODEL_KEYS, "scale"],
        read,
        statement,
        _FIELDS,
        results=["slope"],
        tab="LIME",
    )
}
