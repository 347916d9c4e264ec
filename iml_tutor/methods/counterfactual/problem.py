"""A search for counterfactuals as a problem to work by hand."""

import math

import numpy as np

from iml_tutor.core.errors import TutorError, at
from iml_tutor.marking.entries import Entries, as_names
from iml_tutor.marking.read_model import MODEL_KEYS, read_model
from iml_tutor.marking.read_table import read_instance, read_scales, read_table
from iml_tutor.marking.typed import read_number
from iml_tutor.methods.counterfactual.calculation import Counterfactuals, Goal
from iml_tutor.methods.counterfactual.views import search_facts
from iml_tutor.methods.parts import ProblemFormat, Statement

MOST_CHANGES_BY_HAND = 100_000


def read(entries: Entries) -> Counterfactuals:
    table = read_table(entries)
    model = read_model(entries, table)
    row, scales = read_instance(entries["instance"], table.columns), read_scales(entries, table)
    with at("fixed"):
        names = as_names(entries["fixed"], '["age"]') if entries.get("fixed") else []
        fixed = set(map(table.column_index, names))
    choices = {c: np.unique(codes) for c, codes in enumerate(table.codes.T) if c not in fixed}
    if math.comb(sum(map(len, choices.values())), 2) > MOST_CHANGES_BY_HAND:
        raise TutorError("There are too many changes to try. Use fewer rows, or fix more columns.")
    with at("goal"):
        goal = read_number(entries["goal"]).value
    wanted = Goal(goal, goal > model.predict(row.codes)[0])
    return Counterfactuals(model, row, choices, scales, wanted, most_changes=2)


FORMATS = {
    "counterfactual": ProblemFormat(
        "Counterfactuals",
        ["columns", "rows", "instance", "goal"],
        [*MODEL_KEYS, "fixed", "scale"],
        read,
        lambda search, entries: Statement(search_facts(search), search.model),
        [],
        results=["distance"],
    )
}
