"""A search for counterfactuals as a problem to work by hand."""

import math
from typing import Any

import numpy as np

from iml_tutor.core.errors import TutorError, at
from iml_tutor.core.notation import plain
from iml_tutor.marking.entries import Entries, as_names
from iml_tutor.marking.form_fields import (
    EXPLAIN_FIELD,
    MODEL_FIELD,
    FormField,
    plain_field,
    row_field,
    typed_grid,
    written_lists,
)
from iml_tutor.marking.read_model import MODEL_KEYS, read_model
from iml_tutor.marking.read_table import read_instance, read_scales, read_table
from iml_tutor.marking.typed import read_number
from iml_tutor.methods.contract import ProblemFormat, Statement
from iml_tutor.methods.counterfactual.calculation import Counterfactuals, Goal
from iml_tutor.methods.counterfactual.views import search_facts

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


def statement(search: Counterfactuals, entries: Entries) -> Statement:
    tries, steps = [], []
    for position, values in search.choices.items():
        column = search.explained.columns[position]
        tries.append(f"{column.name} = {', '.join(map(column.text, values))}")
        step = "any swap" if column.categories else plain(search.scales[position])
        steps.append(f"{step} in {column.name}")
    facts = search_facts(search) | {
        "Try": "; ".join(tries) or "nothing",
        "Steps": f"a usual one is {', '.join(steps)}" if steps else "none",
        "Size": "the sum of |new − old| / step; change 1 is the smallest that works",
    }
    return Statement(facts, search.model)


def _values_to_try(text: str) -> dict[str, Any]:
    """As a table, in which a shorter column repeats its last value."""
    grid = typed_grid(text)["grid"]
    for name, values in grid.items():
        if not values:
            raise TutorError(f"{name} has no values. Give at least its own.")
    longest = max(map(len, grid.values()))
    rows = [[each[min(row, len(each) - 1)] for each in grid.values()] for row in range(longest)]
    return {"columns": list(grid), "rows": rows}


def _written_values_to_try(entries: Entries) -> str:
    columns = [list(column) for column in zip(*entries["rows"], strict=True)]
    if any(column[-2:-1] != column[-1:] for column in columns):  # one must keep the full length
        for column in columns:
            while column[-2:-1] == column[-1:]:
                column.pop()
    return written_lists(zip(entries["columns"], columns, strict=True))


_FIELDS = [
    FormField(
        "Try",
        "A line for each feature. One that is fixed gets only its own value.",
        "income = 45, 50, 55\ndebt = 4, 6, 8",
        _values_to_try,
        _written_values_to_try,
        2,
    ),
    MODEL_FIELD._replace(example="2*income - 5*debt", lines=1),
    EXPLAIN_FIELD._replace(example="income = 40, debt = 10"),
    plain_field("Goal", "The prediction to reach.", "50", "goal"),
    row_field(
        "Steps",
        "A usual step in each feature; 1 where you name none.",
        "income = 10, debt = 8",
        "scale",
    ),
]
FORMATS = {
    "counterfactual": ProblemFormat(
        "Counterfactuals",
        ["columns", "rows", "instance", "goal"],
        [*MODEL_KEYS, "fixed", "scale"],
        read,
        statement,
        _FIELDS,
        results=["distance"],
        unasked=["old", "scale", "prediction"],
        tab="Counterfactual",
    )
}
