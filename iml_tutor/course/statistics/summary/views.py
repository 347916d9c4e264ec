"""A table in a lesson."""

from iml_tutor.course.statistics.summary.calculation import Summary
from iml_tutor.render.blocks.data_table import table_listing
from iml_tutor.render.blocks.listing import Head, Listing
from iml_tutor.render.blocks.text import faint
from iml_tutor.render.cells import Cell, CellOrText, Frames
from iml_tutor.render.scene import Show


def show_rows(summary: Summary, show: Show) -> Frames:
    return [[table_listing(summary.table)]]


def show_dummies(summary: Summary, show: Show) -> Frames:
    """A category beside the columns of 0 and 1 that a model gets in its place."""
    table = summary.table
    index = table.column_index(show.feature or "")
    column = table.columns[index]

    def cells(row: int) -> list[CellOrText]:
        code = table.codes[row, index]
        flags = [
            Cell("1", "lit") if code == c else Cell("0") for c in range(len(column.categories))
        ]
        return [faint(table.labels[row]), column.text(code), faint("→"), *flags]

    heads: list[Head | str] = [Head("row", left=True), Head(column.name, left=True), ""]
    return [[Listing([*heads, *(f"is {c}" for c in column.categories)], len(table), cells)]]


SCENES = [show_rows, show_dummies]
SOURCE: dict[str, list[object]] = {}
