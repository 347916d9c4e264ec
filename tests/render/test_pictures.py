import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from iml_tutor.core.rules import difference, total
from iml_tutor.core.steps import Step
from iml_tutor.data.table import Column
from iml_tutor.methods.pdp.calculation import PartialDependence
from iml_tutor.methods.pdp.heat_map import heat_map
from iml_tutor.methods.shapley.calculation import Shapley
from iml_tutor.methods.shapley.charts import force_plot, waterfall
from iml_tutor.methods.shapley.games import StatedGame
from iml_tutor.render.blocks.equation import Equation
from iml_tutor.render.blocks.listing import Listing
from iml_tutor.render.cells import Cell
from iml_tutor.render.charts.bars import Bar, bars
from iml_tutor.render.charts.chart import Chart, evenly_ticked, rug
from iml_tutor.render.charts.figure import Scale
from tests.support import FunctionModel, lines_of, table_of, text_of


def stated_step(value, decimals=0):
    return Step("x", "a number", value, decimals)


def test_bars_are_as_long_as_their_values_and_on_the_side_of_their_sign():
    entries = [Bar(name, stated_step(value)) for name, value in [("a", 40), ("b", 20), ("c", -10)]]
    sides = [line.split("│") for line in text_of([bars(entries)], width=60).splitlines()]
    assert [(left.count("■"), right.count("■")) for left, right in sides] == [
        (0, 41),
        (0, 21),
        (10, 0),
    ]


def test_the_bars_of_a_waterfall_follow_one_another():
    shapley = Shapley(StatedGame("AB", np.array([0.0, 30, -10, 20])))
    base, up, down, end = text_of([waterfall(shapley)]).splitlines()
    assert base.index("┃") + 1 == up.index("■")
    assert up.index("▶") == down.rindex("■") + 1
    assert down.index("◀") == end.index("┃")


def test_the_forces_meet_at_the_outcome():
    shapley = Shapley(StatedGame("AB", np.array([0.0, 30, -10, 20])))
    above, arrows, *_ = text_of([force_plot(shapley)]).splitlines()
    assert arrows == "■" * 59 + "▶◀" + "■" * 19
    assert above.index("┌everyone") == arrows.index("◀")


@given(st.floats(-1e6, 1e6), st.floats(1e-4, 1e6), st.integers(5, 24))
def test_axis_labels_are_true_for_their_rows_and_cover_the_data(low, span, rows):
    scale, labels = evenly_ticked(Scale(low, low + span, rows))
    assert 0 <= scale.cell(low) < scale.cell(low + span) < rows
    assert len(labels) >= 2
    for row, text in labels.items():
        assert scale.share(float(text)) * (rows - 1) == pytest.approx(row, abs=0.02)


def test_a_point_is_drawn_at_its_ticks():
    span = np.array([0.0, 100.0])
    lines = text_of(
        [Chart("y", Column("x"), span, span, marks=[(40, 100, Cell("●"))])]
    ).splitlines()
    marked = next(line for line in lines if "●" in line)
    assert marked.split()[0] == "100"
    assert lines[-1].index("40") + 1 == marked.index("●")


def test_the_rug_marks_a_single_row_among_many():
    assert rug(np.array([0] * 500 + [2]), Scale(0, 2, 3)) == "▇ ▁"


def test_a_heat_map_has_its_first_feature_across_and_flags_empty_cells():
    grid = np.array([100.0, 200.0])
    model = FunctionModel(lambda a, b: 10 * a + b)
    text = text_of(
        [heat_map(PartialDependence(model, table_of([[100, 100]]), [0, 1], [grid, grid]))]
    )
    assert re.findall(r"\d{4}\??", text)[:4] == ["1200?", "2200?", "1100", "2100?"]


def test_an_equation_says_about_where_rounding_shows():
    def written(values, decimals):
        inputs = [stated_step(value, decimals) for value in values]
        return text_of(
            [Equation(Step("s", "", sum(values), decimals, total, inputs), symbols=False)]
        )

    assert written([1.5, -0.25], 2) == "s = 1.50 − 0.25 = 1.25"
    assert written([1.4, 1.4], 0) == "s = 1 + 1 ≈ 3"


def test_a_negative_operand_gets_brackets():
    step = Step("d", "", 5, 0, difference, [stated_step(2), stated_step(-3)])
    assert text_of([Equation(step, symbols=False)]) == "d = 2 − (-3) = 5"


def test_a_long_listing_never_cuts_a_number():
    listing = Listing(["a", "b"], 1000, lambda index: ["123456789" if index == 7 else "1", "2"])
    assert [cell.text for cell in lines_of([listing])[8] if cell.text.strip()] == ["123456789", "2"]
