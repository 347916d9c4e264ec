import numpy as np
import pytest

from iml_tutor.core.errors import TutorError
from iml_tutor.data.grids import even_grid
from iml_tutor.methods.pdp.calculation import PartialDependence
from iml_tutor.study import Study
from tests.support import FunctionModel, assert_sound, explain, table_of

ROWS = np.random.default_rng(0).normal(size=(25, 3))
GRID = np.array([-1.0, 0.5, 2.0])


def test_a_linear_model_gives_a_straight_line_with_its_slope():
    model = FunctionModel(lambda a, b, c: 1 + 2 * a - 3 * b)
    values = PartialDependence(model, table_of(ROWS), [0], [GRID]).values
    assert values == pytest.approx(1 + 2 * GRID - 3 * ROWS[:, 1].mean())


def test_two_features_keep_their_axes_apart():
    model = FunctionModel(lambda a, b, c: a * c**2 + b)
    result = PartialDependence(model, table_of(ROWS), [2, 0], [GRID, GRID[:2]])
    assert result.values == pytest.approx(np.outer(GRID**2, GRID[:2]) + ROWS[:, 1].mean())
    assert result["pd(a=0.5,c=2)"].id == "pd(c=2,a=0.5)"


def test_ice_curves_show_what_a_flat_mean_hides():
    result = PartialDependence(
        FunctionModel(lambda a, b: a * b), table_of([[0, 1], [0, -1]]), [0], [GRID]
    )
    assert result.values == pytest.approx(0)
    assert pytest.approx(np.array([GRID, -GRID])) == result.curves([0, 1])


@pytest.mark.parametrize("points", [2, 7, 25, 100])
def test_a_grid_has_the_points_asked_for(points):
    table = Study().table
    grid = even_grid(table, table.column_index("temp"), points)
    assert len(set(grid)) == points
    assert (grid[0], grid[-1]) == pytest.approx((-5.2, 32.5), abs=0.51)


@pytest.mark.parametrize("features", [["season"], ["temp"], ["weather", "humidity"]])
def test_each_step_is_its_rule_on_its_inputs(features):
    assert_sound(explain("pdp", Study("tree"), forced=features, grid=3, background=4))


def test_a_point_off_the_grid_gets_the_nearest():
    with pytest.raises(TutorError, match=r"Did you mean 0\.5"):
        PartialDependence(FunctionModel(lambda a, b, c: a), table_of(ROWS), [0], [GRID])[
            "pd(a=0.4)"
        ]
