"""The small table in a problem, and values that belong in its columns."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from typing import Any

import numpy as np

from iml_tutor.core.errors import TutorError, at, find
from iml_tutor.core.notation import Array, Number
from iml_tutor.data.table import Column, Table
from iml_tutor.marking.entries import as_list, as_names, as_table, as_text, with_keys
from iml_tutor.marking.typed import looks_like_number, read_number

MOST_ROWS = 1000
MOST_COLUMNS = 50


def is_word(cell: object) -> bool:
    return isinstance(cell, str) and bool(cell.strip()) and not looks_like_number(cell)


def column_for(name: str, cells: Sequence[Any], more_words: Sequence[Any] = ()) -> Column:
    """A column of categories if its cells are words. `more_words` may add categories to those."""
    words = [cell for cell in cells if is_word(cell)]
    if words and len(words) < len(cells):
        raise TutorError(
            f"The column {name} mixes numbers with words, such as {words[0]!r}. Use one kind."
        )
    spellings: dict[str, str] = {}
    for word in [*words, *filter(is_word, more_words)] if words else []:
        spellings.setdefault(word.strip().casefold(), word.strip())
    return Column(name, tuple(spellings.values()))


def code_of(column: Column, cell: object) -> Number:
    if column.categories:
        return Fraction(find(as_text(cell, column.categories[0]), column.categories, column.name))
    return Fraction(cell) if isinstance(cell, bool) else read_number(cell).value


def codes_of(column: Column, cells: object) -> Array:
    return np.array([code_of(column, cell) for cell in as_list(cells, "[1, 2, 3]")], dtype=object)


def read_table(problem: Mapping[str, Any]) -> Table:
    with at("columns"):
        names = as_names(problem["columns"], '["a", "b"]')
        if len(names) > MOST_COLUMNS:
            raise TutorError(f"A problem may have up to {MOST_COLUMNS} columns.")
    with at("rows"):
        rows = as_list(problem["rows"], "[[1, 0], [2, 1]]")
        if len(rows) > MOST_ROWS:
            raise TutorError(f"A problem may have up to {MOST_ROWS} rows.")
    for number, row in enumerate(rows, 1):
        with at(f"rows, row {number}"):
            if len(as_list(row, "[1, 0]")) != len(names):
                raise TutorError(f"It has {len(row)} values, for {len(names)} columns.")

    # The explained row may bring a category that no background row has.
    instance = problem.get("instance")
    brought = {k.casefold(): [v] for k, v in instance.items()} if isinstance(instance, dict) else {}
    with at("rows"):
        columns = [
            column_for(name, cells, brought.get(name.casefold(), []))
            for name, cells in zip(names, zip(*rows, strict=True), strict=True)
        ]
    codes = np.empty((len(rows), len(names)), dtype=object)
    for row, column in np.ndindex(codes.shape):
        with at(f"rows, row {row + 1}, column {names[column]}"):
            codes[row, column] = code_of(columns[column], rows[row][column])
    table = Table(tuple(columns), codes, tuple(str(row + 1) for row in range(len(rows))))
    return _with_target(table, problem["target"]) if "target" in problem else table


def _with_target(table: Table, entry: object) -> Table:
    with at("target"):
        target = find(as_text(entry, "y"), table.names, "column")
        if table.columns[target].categories or len(table.columns) == 1:
            raise TutorError("The target must be a column of numbers, beside at least one feature.")
    features = table.with_columns([c for c in range(len(table.columns)) if c != target])
    return replace(features, target=table.codes[:, target], target_name=table.names[target])


def read_instance(entry: object, columns: Sequence[Column]) -> Table:
    """The row to explain, as a table of one row."""
    with at("instance"):
        cells = as_table(entry, "{ a = 3, b = 1 }")
        cells = with_keys(cells, [column.name for column in columns], what="column")
        codes = [code_of(column, cells[column.name]) for column in columns]
    return Table(tuple(columns), np.array([codes], dtype=object), ("the explained row",))


def read_scales(entries: Mapping[str, Any], table: Table) -> Array:
    with at("scale"):
        stated = with_keys(
            as_table(entries.get("scale", {}), "{ a = 10 }"), [], table.names, "column"
        )
        return np.array([above_zero(stated.get(name, 1)) for name in table.names], dtype=object)


def above_zero(entry: object) -> Number:
    if (value := read_number(entry).value) < Fraction(1, 10**6):
        raise TutorError(f"{entry} is too small. It must be above 0.")
    return value
