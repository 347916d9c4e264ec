"""The steps where every method ends: a model's prediction for one row, changed or not."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from iml_tutor.core.ids import step_id
from iml_tutor.core.notation import Array, decimals_for
from iml_tutor.core.steps import DataRow, OnDemand, RowValue, Step
from iml_tutor.data.table import Table
from iml_tutor.models.model import Model, forced

HAND_SIZED_ROWS = 12
HAND_SIZED_PLAYERS = 5


def data_row(
    table: Table,
    index: int,
    codes: Array | None = None,
    changed: Sequence[int] = (),
    source: str = "",
) -> DataRow:
    """Row `index` of the table, or `codes` in its place, which differ in the `changed` columns."""
    own = table.codes[index]
    shown = own if codes is None else codes

    def value(position: int) -> RowValue:
        column = table.columns[position]
        was = column.text(own[position]) if position in changed else None
        return RowValue(column.name, column.text(shown[position]), was)

    return DataRow(table.labels[index], OnDemand(len(table.columns), value), source)


def forced_predictions(
    model: Model,
    table: Table,
    columns: Sequence[int],
    values: Array,
    name: Callable[[str], str],
    source: str,
) -> Sequence[Step]:
    """A step for each row of the table, with `values` forced on it. `name` gives a row's id."""

    predictions, decimals = None, 0

    def step(index: int) -> Step:
        nonlocal predictions, decimals
        if predictions is None:
            all_rows = model.predict_batch(forced(table.codes, columns, values))
            decimals, predictions = decimals_for(all_rows), all_rows
        codes = forced(table.codes[[index]], columns, values)[0]
        label = table.labels[index]
        changes = ", ".join(table.names[column] for column in columns)
        how = f"with {changes} replaced" if columns else "as it is"
        return Step(
            name(label),
            f"the model's prediction for {table.row_noun} {label} {how}",
            predictions[index],
            decimals,
            row=data_row(table, index, codes, columns, source),
            title="prediction",
        )

    return OnDemand(len(table), step)


def own_prediction(model: Model, explained: Table) -> Step:
    """For a table of one row."""
    value, label = model.predict(explained.codes)[0], explained.labels[0]
    name = f"{explained.row_noun} {label}" if label[0].isdigit() else label
    meaning = f"the model's prediction for {name}"
    return Step("prediction", meaning, value, decimals_for([value]), row=data_row(explained, 0))


def unchanged_predictions(model: Model, table: Table) -> Sequence[Step]:
    """A step for each row as it is."""
    return forced_predictions(model, table, [], np.array([]), partial(step_id, "prediction"), "")
