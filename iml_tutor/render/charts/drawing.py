"""What the drawings for a page share."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, TypeAlias

from iml_tutor.render.cells import printable
from iml_tutor.render.charts.figure import GAP_MARK, shortened
from iml_tutor.render.palette import style

if TYPE_CHECKING:  # Matplotlib takes a while to import, and only pages need it
    import matplotlib.axes
    import matplotlib.figure

Axes: TypeAlias = "matplotlib.axes.Axes"
PageFigure: TypeAlias = "matplotlib.figure.Figure"

ROW_HEIGHT = 0.25  # inches
MOST_DOTS = 1000
SHAPES = {"·": ".", "=": "_", "#": "s", "●": "o", "○": "o", GAP_MARK.text: "D"}


def ink(name: str) -> str:
    colour = style(name, "light").color
    return colour.get_truecolor().hex if colour else "#222222"


def axis_label(text: str) -> str:
    return shortened(printable(text), 40)


def labelled_rows(figure: PageFigure, labels: Sequence[str], panels: int = 1) -> list[Axes]:
    figure.set_figheight(0.65 + ROW_HEIGHT * len(labels))
    panes = list(figure.subplots(1, panels, sharey=True, squeeze=False)[0])
    panes[0].set_yticks(range(len(labels)), list(map(axis_label, labels)))
    panes[0].set_ylim(len(labels) - 0.4, -0.6)
    return panes


def write_beside(axes: Axes, text: str, x: float, y: float) -> None:
    axes.annotate(text, (x, y), (4, 0), textcoords="offset points", va="center")
