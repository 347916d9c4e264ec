"""The terminal's pictures again, as SVG figures for a page."""

import io
import math
import re
import warnings
from collections.abc import Sequence
from itertools import accumulate, pairwise
from typing import Any

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure

from iml_tutor.data.table import GAP
from iml_tutor.display.bars import Bar
from iml_tutor.display.beeswarm import own_heights, swarms
from iml_tutor.display.cells import Cell
from iml_tutor.display.chart import Chart, Curve
from iml_tutor.display.figure import GAP_MARK, Scale, shortened
from iml_tutor.display.heat_map import RAMP, thinned
from iml_tutor.display.palette import printable, style
from iml_tutor.display.pushes import ends, pressing, strongest_first
from iml_tutor.display.text import number
from iml_tutor.methods.all_rows import AllRows
from iml_tutor.methods.dependence import Dependence
from iml_tutor.methods.shapley import Shapley

WIDTH, ROW_HEIGHT = 7.2, 0.25  # inches
MOST_DOTS = 1000
LANE_WIDTH = 0.45  # inches
SHAPES = {"·": ".", "=": "_", "#": "s", "●": "o", "○": "o", GAP_MARK.text: "D"}
LOOK = {
    "text.parse_math": False,  # a $ in a column's name is a dollar
    "svg.fonttype": "none",
    "svg.hashsalt": "iml-tutor",
    "font.size": 9,
    "axes.titlesize": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.formatter.useoffset": False,
    "figure.constrained_layout.use": True,
}


def svg(name: str, *arguments: Any, width: float = WIDTH) -> str:
    with matplotlib.rc_context(LOOK), warnings.catch_warnings():  # type: ignore[arg-type]
        warnings.filterwarnings("ignore", "Glyph")  # the browser brings the fonts
        figure, text = Figure((width, 0.45 * width)), io.StringIO()
        PLOTS[name](figure, *arguments)
        figure.savefig(
            text, format="svg", metadata=dict.fromkeys(["Creator", "Date", "Format", "Type"])
        )
    return re.sub(
        r' xmlns(:xlink)?="[^"]*"', "", "<svg" + text.getvalue().partition("<svg")[2], count=2
    )


def ink(name: str) -> str:
    colour = style(name, "light").color
    return colour.get_truecolor().hex if colour else "#222222"


def _label(text: str) -> str:
    return shortened(printable(text), 40)


def _with_rows(figure: Figure, labels: Sequence[str], panels: int = 1) -> list[Axes]:
    figure.set_figheight(0.65 + ROW_HEIGHT * len(labels))
    panes = list(figure.subplots(1, panels, sharey=True, squeeze=False)[0])
    panes[0].set_yticks(range(len(labels)), list(map(_label, labels)))
    panes[0].set_ylim(len(labels) - 0.4, -0.6)
    return panes


def _write_beside(axes: Axes, text: str, x: float, y: float) -> None:
    axes.annotate(text, (x, y), (4, 0), textcoords="offset points", va="center")


def bars(figure: Figure, titles: Sequence[str], *sets: Sequence[Bar]) -> None:
    panes = _with_rows(figure, [bar.label for bar in sets[0]], len(sets))
    for axes, title, entries in zip(panes, titles, sets, strict=True):
        for y, bar in enumerate(entries):
            value, spread = float(bar.value.value), bar.spread and float(bar.spread.value)
            colour = "down" if value < 0 else "up" if bar.value.signed else "ink"
            axes.barh(y, value, 0.65, xerr=spread, color=ink(colour))
            _write_beside(axes, number(bar.value).text, max(value + (spread or 0), 0), y)
        axes.margins(x=0.2)
        axes.set_title(printable(title))


def waterfall(figure: Figure, shapley: Shapley) -> None:
    order, (base, outcome, name) = strongest_first(shapley), ends(shapley)
    (axes,) = _with_rows(figure, ["base value", *map(shapley.game.label, order), name])
    levels = list(accumulate(shapley.values[order].astype(float), initial=float(base.value)))
    for y, player in enumerate(order, 1):
        start, end = levels[y - 1 : y + 1]
        axes.barh(y, end - start, 0.65, left=start, color=ink("up" if end > start else "down"))
        _write_beside(axes, number(shapley.phis[player]).text, max(start, end), y)
    axes.vlines(
        levels, np.arange(len(levels)) - 0.33, np.arange(len(levels)) + 1.33, "#666", lw=0.6
    )
    for y, step in [(0, base), (len(levels), outcome)]:
        axes.vlines(float(step.value), y - 0.35, y + 0.35, "black", lw=2)
        _write_beside(axes, number(step).text, float(step.value), y)
    scale = Scale.spanning(levels, 2)
    span = scale.high - scale.low
    axes.set_xlim(scale.low - 0.03 * span, scale.high + 0.15 * span)


def force_plot(figure: Figure, shapley: Shapley) -> None:
    figure.set_figheight(1.3)
    axes, (base, outcome, name), (players, edges) = (
        figure.subplots(),
        ends(shapley),
        pressing(shapley),
    )
    for player, (start, end) in zip(players, pairwise(map(float, edges)), strict=True):
        colour = ink("up" if shapley.values[player] > 0 else "down")
        axes.barh(0, end - start, left=start, color=colour, edgecolor="white")
        if end - start > (edges[-1] - edges[0]) / 10:
            label = shortened(_label(shapley.names[player]), 11)
            words = f"{label}\n{number(shapley.phis[player]).text}"
            axes.text((start + end) / 2, 0, words, color="white", ha="center", va="center")
    for height, step, title in [(0.5, base, "base value"), (0.9, outcome, name)]:
        axes.vlines(float(step.value), 0.4, height + 0.2, "black")
        _write_beside(axes, f"{title} {number(step).text}", float(step.value), height + 0.1)
    axes.yaxis.set_visible(False)
    axes.spines["left"].set_visible(False)


def chart(figure: Figure, drawn: Chart) -> None:
    figure.set_figheight(max(figure.get_figheight(), 2.3))
    widths = [figure.get_figwidth() - 2 * LANE_WIDTH, *[LANE_WIDTH] * drawn.has_gaps]
    panes = figure.subplots(1, len(widths), sharey=True, squeeze=False, width_ratios=widths)
    axes, *lanes = panes[0]
    for curve in drawn.curves:
        axes.plot(curve.xs, curve.ys, color=ink(curve.style), lw=_thickness(curve))
    _draw_marks(axes, [mark for mark in drawn.marks[:MOST_DOTS] if not np.isnan(mark[0])])
    for lane in lanes:
        _draw_gaps(lane, drawn)
    scale = drawn.x_scale(60)
    if drawn.rug is not None:
        rug = np.unique(drawn.rug.astype(float)[:MOST_DOTS])
        rug = rug[(scale.low <= rug) & (rug <= scale.high)]
        axes.plot(
            rug, 0 * rug, "|", color="#555", alpha=0.4, ms=12, transform=axes.get_xaxis_transform()
        )
    if drawn.feature.categories or drawn.feature.is_date or np.isnan(drawn.x_span).all():
        ticks = drawn.x_ticks(scale)
        axes.set_xticks([at for at, _ in ticks], [_label(text) for _, text in ticks])
    axes.set_xlabel(_label(drawn.feature.title))
    axes.set_title(printable(drawn.title), loc="left")


def _thickness(curve: Curve) -> float:
    return 0.6 if curve.style == "faint" else 1.6


def _draw_marks(axes: Axes, marks: Sequence[tuple[float, float, Cell]]) -> None:
    for glyph, colour in dict.fromkeys((cell.text, cell.style) for *_, cell in marks):
        points = [(x, y) for x, y, cell in marks if (cell.text, cell.style) == (glyph, colour)]
        shape, filling = SHAPES.get(glyph, glyph), "none" if glyph in "o○" else ink(colour)
        axes.plot(*zip(*points, strict=True), shape, color=ink(colour), mfc=filling, ms=3.5)


def _draw_gaps(lane: Axes, drawn: Chart) -> None:
    for curve in drawn.curves:
        heights = curve.ys[np.isnan(curve.xs)]
        lane.hlines(heights, 0, 1, ink(curve.style), lw=_thickness(curve))
    gaps = [n for n, (x, _, _) in enumerate(drawn.marks) if np.isnan(x)]
    # The last of the marks are left out of a crowded figure, but never all gaps.
    gaps = [n for n in gaps if n < MOST_DOTS] or gaps[:1]
    _draw_marks(lane, [(drawn.place_in_lane(n), *drawn.marks[n][1:]) for n in gaps])
    lane.set_xlim(-0.2, 1.2)
    lane.set_xticks([0.5], [GAP])
    if drawn.rug is not None:
        lane.set_xlabel(f"{drawn.gaps_in_rug} of\n{len(drawn.rug)}", color=ink("faint"))
    lane.tick_params(left=False)
    lane.spines["left"].set(color="#999", linestyle=":")


def beeswarm(figure: Figure, result: AllRows) -> None:
    drawn = swarms(result)
    (axes,) = _with_rows(figure, [swarm.label for swarm in drawn])
    figure.set_figheight(1.3 * figure.get_figheight())
    random = np.random.default_rng(0)
    order = random.permutation(len(result.table))
    looks = {
        "low": (".", ink("down")),
        "middling, or no order": (".", "#999"),
        "high": (".", ink("up")),
        GAP: (SHAPES[GAP_MARK.text], ink(GAP_MARK.style)),
    }
    key = {}
    for y, swarm in enumerate(drawn):
        share = swarm.rows.sum() * MOST_DOTS / len(result.table)
        rows = order[swarm.rows[order]][: math.ceil(share)]
        pushes = result.values[rows, swarm.player]
        heights = own_heights(result, swarm.player)[rows]
        kinds = np.where(np.isnan(heights), 3, np.digitize(heights, [0.4, 0.6]))
        places = np.digitize(pushes, np.linspace(result.values.min(), result.values.max(), 80))
        crowd = np.bincount(places)[places]
        ys = y + random.uniform(-0.4, 0.4, len(rows)) * np.sqrt(crowd / crowd.max())
        for kind, (name, (shape, colour)) in enumerate(looks.items()):
            if name != GAP or swarm.of_gaps:
                dots = pushes[kinds == kind], ys[kinds == kind]
                size = 2 if name == GAP else 3
                (key[name],) = axes.plot(*dots, shape, color=colour, ms=size, alpha=0.6)
    axes.axvline(0, color="#666", lw=0.6)
    axes.set_xlabel(f"Shapley value, for {len(order[:MOST_DOTS])} of the {result.table.size}")
    figure.legend(
        key.values(),
        key.keys(),
        title="the feature's own value",
        loc="outside upper right",
        ncols=len(key),
        frameon=False,
        markerscale=3,
    )


def heat_map(figure: Figure, dependence: Dependence) -> None:
    axes, colours = figure.subplots(), LinearSegmentedColormap.from_list("ramp", RAMP / 255)
    mesh = axes.pcolormesh(dependence.values.astype(float).T, cmap=colours)
    figure.colorbar(mesh, label="mean prediction")
    sides = (axes.xaxis, axes.axvline), (axes.yaxis, axes.axhline)
    for (side, divide), feature, codes in zip(
        sides, dependence.features, dependence.axes, strict=True
    ):
        gaps = feature.is_gap(codes)
        places = np.array(thinned(gaps, 10 + gaps.sum()))
        side.set_ticks(places + 0.5, [_label(feature.text(code)) for code in codes[places]])
        for place in np.flatnonzero(gaps):
            divide(float(place), color="white", lw=6)
        side.set_label_text(_label(feature.title))


PLOTS: dict[str, Any] = {
    plot.__name__: plot for plot in (bars, waterfall, force_plot, chart, beeswarm, heat_map)
}
