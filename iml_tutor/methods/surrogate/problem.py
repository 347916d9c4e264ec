"""A local surrogate as a problem to work by hand."""

from dataclasses import replace

from iml_tutor.core.errors import at
from iml_tutor.marking.entries import Entries
from iml_tutor.marking.read_model import MODEL_KEYS, read_model
from iml_tutor.marking.read_table import above_zero, read_instance, read_scales, read_table
from iml_tutor.methods.parts import ProblemFormat, Statement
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
    facts = neighbourhood_facts(result)
    return Statement(facts, result.model, result.samples, {"Values": facts["Values"]})


FORMATS = {
    "surrogate": ProblemFormat(
        "A local surrogate",
        ["columns", "rows", "instance", "width"],
        MODEL_KEYS,
        read,
        statement,
        [],
        results=["slope"],
    )
}
