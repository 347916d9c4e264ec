"""A regression in a lesson."""

from iml_tutor.core.least_squares import pseudo_inverse
from iml_tutor.course.statistics.regression.calculation import Regression, encoded
from iml_tutor.render.blocks.listing import Head, Listing
from iml_tutor.render.blocks.text import number
from iml_tutor.render.cells import Cell, CellOrText, Frames
from iml_tutor.render.scene import Show


def show_coefficients(regression: Regression, show: Show) -> Frames:
    """`order` names the columns."""
    kinds = show.order or ["coef"]

    def cell(kind: str, name: str) -> Cell:
        step = regression[f"{kind}({name})"]
        tiny = kind == "p" and step.value < 0.001
        return number(step)._replace(text="< 0.001") if tiny else number(step)

    names = regression.names if kinds == ["coef"] else regression.names[1:]
    table: list[list[CellOrText]] = [
        [name, *(cell(kind, name) for kind in kinds)] for name in names
    ]
    return [[Listing.of([Head("term", left=True), *kinds], table)]]


SCENES = [show_coefficients]
SOURCE = {"regression": [pseudo_inverse, encoded]}
