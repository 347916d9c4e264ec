"""Every row's Shapley values as CSV."""

import csv
import io
import math
import re

from iml_tutor.core.ids import step_id
from iml_tutor.core.replacing import OutputFormat
from iml_tutor.core.saving import EXCEL_MARK
from iml_tutor.methods.all_rows.calculation import AllRows


def shapley_csv(result: AllRows) -> str:
    """A player's name stands inside phi(…), so a spreadsheet never takes it for a formula."""
    table, text = result.table, io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(
        [table.row_noun, "v()", *(step_id("phi", n) for n in result.names), "prediction"]
    )
    predictions = result.game.model.predict(table.codes).tolist()
    for label, values, prediction in zip(
        table.labels, result.values.tolist(), predictions, strict=True
    ):
        writer.writerow([label, float(result.base.value), *values, prediction])
    return text.getvalue() if text.getvalue().isascii() else EXCEL_MARK + text.getvalue()


def _is_shapley_csv(text: str) -> bool:
    """It has our columns and no others, and each row still adds up to its prediction."""
    rows = csv.reader(io.StringIO(text))
    try:
        _, base, *players, prediction = next(rows)
        return (
            (base, prediction) == ("v()", "prediction")
            and all(player.startswith("phi(") for player in players)
            and all(len(row) == len(players) + 3 and _adds_up(*row) for row in rows)
        )
    except (ValueError, csv.Error):
        return False


def _adds_up(label: str, *cells: str) -> bool:
    *parts, prediction = numbers = list(map(float, cells))
    slack = 1e-6 * sum(map(abs, numbers))  # some models predict in single precision
    return (
        bool(re.fullmatch(r"[\d-]+", label))
        and tuple(map(repr, numbers)) == cells
        and math.isclose(sum(parts), prediction, abs_tol=slack)
    )


SHAPLEY_CSV = OutputFormat("table of Shapley values", [".csv"], _is_shapley_csv)
