"""A line chart again, drawn with Matplotlib."""

from collections.abc import Sequence

import numpy as np

from iml_tutor.data.table import GAP
from iml_tutor.render.cells import Cell, printable
from iml_tutor.render.charts.chart import Chart, Curve
from iml_tutor.render.charts.drawing import MOST_DOTS, SHAPES, Axes, PageFigure, axis_label, ink

GAP_AXIS_WIDTH = 0.45  # inches


def draw_chart(drawn: Chart, figure: PageFigure) -> None:
    figure.set_figheight(max(figure.get_figheight(), 2.3))
    widths = [figure.get_figwidth() - 2 * GAP_AXIS_WIDTH, *[GAP_AXIS_WIDTH] * drawn.has_gaps]
    panes = figure.subplots(1, len(widths), sharey=True, squeeze=False, width_ratios=widths)
    axes, *beside = panes[0]
    for curve in drawn.curves:
        axes.plot(curve.xs, curve.ys, color=ink(curve.style), lw=_thickness(curve))
    _draw_marks(axes, [mark for mark in drawn.marks[:MOST_DOTS] if not np.isnan(mark[0])])
    for gap_axes in beside:
        _draw_gaps(gap_axes, drawn)
    scale = drawn.x_scale(60)
    if drawn.rug is not None:
        rug = np.unique(drawn.rug.astype(float)[:MOST_DOTS])
        rug = rug[(scale.low <= rug) & (rug <= scale.high)]
        axes.plot(
            rug, 0 * rug, "|", color="#555", alpha=0.4, ms=12, transform=axes.get_xaxis_transform()
        )
    if drawn.feature.categories or drawn.feature.is_date or np.isnan(drawn.x_span).all():
        ticks = drawn.x_ticks(scale)
        axes.set_xticks([at for at, _ in ticks], [axis_label(text) for _, text in ticks])
    axes.set_xlabel(axis_label(drawn.feature.title))
    axes.set_title(printable(drawn.title), loc="left")


def _thickness(curve: Curve) -> float:
    return 0.6 if curve.style == "faint" else 1.6


def _draw_marks(axes: Axes, marks: Sequence[tuple[float, float, Cell]]) -> None:
    for glyph, colour in dict.fromkeys((cell.text, cell.style) for *_, cell in marks):
        points = [(x, y) for x, y, cell in marks if (cell.text, cell.style) == (glyph, colour)]
        shape, filling = SHAPES.get(glyph, glyph), "none" if glyph in "o○" else ink(colour)
        axes.plot(*zip(*points, strict=True), shape, color=ink(colour), mfc=filling, ms=3.5)


def _draw_gaps(gap_axes: Axes, drawn: Chart) -> None:
    for curve in drawn.curves:
        heights = curve.ys[np.isnan(curve.xs)]
        gap_axes.hlines(heights, 0, 1, ink(curve.style), lw=_thickness(curve))
    gaps = [n for n, (x, _, _) in enumerate(drawn.marks) if np.isnan(x)]
    # The last of the marks are left out of a crowded figure, but never all gaps.
    gaps = [n for n in gaps if n < MOST_DOTS] or gaps[:1]
    _draw_marks(gap_axes, [(drawn.place_among_gaps(n), *drawn.marks[n][1:]) for n in gaps])
    gap_axes.set_xlim(-0.2, 1.2)
    gap_axes.set_xticks([0.5], [GAP])
    if drawn.rug is not None:
        gap_axes.set_xlabel(f"{drawn.gaps_in_rug} of\n{len(drawn.rug)}", color=ink("faint"))
    gap_axes.tick_params(left=False)
    gap_axes.spines["left"].set(color="#999", linestyle=":")
