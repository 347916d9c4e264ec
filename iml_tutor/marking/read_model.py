"""The model in a problem, and how much may be asked of it."""

from collections.abc import Mapping
from typing import Any

from iml_tutor.core.errors import TutorError, at
from iml_tutor.data.table import Table
from iml_tutor.marking.entries import as_text
from iml_tutor.marking.read_tree import read_tree
from iml_tutor.models.formula import Formula
from iml_tutor.models.model import Model

MOST_PREDICTIONS_BY_HAND = 100_000
MODEL_KEYS = ("model", "tree")


def read_model(entries: Mapping[str, Any], table: Table) -> Model:
    if ("model" in entries) == ("tree" in entries):
        raise TutorError('Give one model: either a formula, as in model = "2*a + b", or a [tree].')
    if "tree" in entries:
        return read_tree(entries["tree"], table.columns, needs_samples=False)
    with at("model"):
        return Formula(as_text(entries["model"], "2*a + b"), table.columns)


def refuse_too_much_by_hand(tables: int, table: Table) -> None:
    if tables * len(table) > MOST_PREDICTIONS_BY_HAND:
        raise TutorError(
            f"This problem needs {tables * len(table)} predictions, and the limit for exact "
            f"fractions is {MOST_PREDICTIONS_BY_HAND}. Use fewer rows, columns or values."
        )
