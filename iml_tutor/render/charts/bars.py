"""Horizontal bars from zero, with their spread."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from iml_tutor.core.steps import Step
from iml_tutor.render.blocks.text import faint, number
from iml_tutor.render.cells import Cell, Line, Room, printable, width_of
from iml_tutor.render.charts.drawing import PageFigure, ink, labelled_rows, write_beside
from iml_tutor.render.charts.figure import Figure, Scale, shortened, side_by_side

LONGEST_BAR = 70


class Bar(NamedTuple):
    label: str
    value: Step
    spread: Step | None = None
    note: str = ""


def bars(
    entries: Sequence[Bar], shown: int | None = None, rivals: Sequence[Bar] = (), title: str = ""
) -> Figure:
    """The first `shown` bars, on a scale that fits all of them and their `rivals`.

    Only a page shows the `title`.
    """

    def draw(room: Room) -> list[Line]:
        columns = [
            [Cell(shortened(bar.label, room.width // 3)) for bar in entries],
            [number(bar.value) for bar in entries],
        ]
        if spreads := [number(bar.spread, "faint") for bar in entries if bar.spread]:
            columns.append([cell._replace(text=f"± {cell.text}") for cell in spreads])
        if any(bar.note for bar in entries):
            columns.append([faint(bar.note) for bar in entries])
        starts = side_by_side(columns)
        ends = [end for bar in [*entries, *rivals] for end in _range(bar)]
        scale = Scale.spanning([0, *ends], min(room.width - width_of(starts[0]), LONGEST_BAR))
        lines = [[*start, *_bar(bar, scale)] for start, bar in zip(starts, entries, strict=True)]
        return lines[:shown]

    return Figure(draw, partial(_draw_bars, [title], [entries[:shown]]))


def paired_bars(
    titles: Sequence[str], left: Sequence[Bar], right: Sequence[Bar], *, one_scale: bool = True
) -> Figure:
    """Two sets of bars with the same labels, side by side."""
    labels = max(len(bar.label) for bar in left) + 2
    first = bars(left, rivals=right if one_scale else ())
    second = bars([bar._replace(label="") for bar in right], rivals=left if one_scale else ())

    def draw(room: Room) -> list[Line]:
        width = min(room.width, 110)
        middle = (width + min(labels, width // 6)) // 2
        columns = (
            [[faint(f"{'':{labels}}{titles[0]}")], *first.lines(Room(middle - 1, 0))],
            [[faint(f"  {titles[1]}")], *second.lines(Room(width - middle, 0))],
        )
        return [[*a, Cell(" " * (middle - width_of(a))), *b] for a, b in zip(*columns, strict=True)]

    return Figure(draw, partial(_draw_bars, titles, [left, right]))


def _range(bar: Bar) -> tuple[float, float]:
    value, spread = float(bar.value.value), float(bar.spread.value) if bar.spread else 0
    return value - spread, value + spread


def _bar(bar: Bar, scale: Scale) -> Line:
    zero, tip = scale.cell(0), scale.cell(bar.value.value)
    low, high = map(scale.cell, _range(bar))

    colour = "up" if bar.value.signed else "ink"

    def glyph(cell: int) -> str:
        inside, unsure = min(zero, tip) <= cell <= max(zero, tip), low < cell <= high
        if tip < zero:
            unsure = low <= cell < high
        if inside:
            return "▒" if unsure else "■"
        return "░" if unsure else " "

    return [
        Cell("".join(map(glyph, range(zero))), "down"),
        faint("│"),
        Cell("".join(map(glyph, range(zero + 1, scale.cells))).rstrip(), colour),
    ]


def _draw_bars(titles: Sequence[str], sets: Sequence[Sequence[Bar]], figure: PageFigure) -> None:
    panes = labelled_rows(figure, [bar.label for bar in sets[0]], len(sets))
    for axes, title, entries in zip(panes, titles, sets, strict=True):
        for y, bar in enumerate(entries):
            value, spread = float(bar.value.value), bar.spread and float(bar.spread.value)
            colour = "down" if value < 0 else "up" if bar.value.signed else "ink"
            axes.barh(y, value, 0.65, xerr=spread, color=ink(colour))
            write_beside(axes, number(bar.value).text, max(value + (spread or 0), 0), y)
        axes.margins(x=0.2)
        axes.set_title(printable(title))
