"""What accumulated local effects look like in each interface."""

import numpy as np

from iml_tutor.core.steps import Detail
from iml_tutor.methods.ale.calculation import Ale
from iml_tutor.methods.contract import Views
from iml_tutor.methods.pandas_values import Index, Series, series
from iml_tutor.render.blocks.equation import Equation
from iml_tutor.render.blocks.listing import Head, Listing
from iml_tutor.render.blocks.opened import opened, term_by_term
from iml_tutor.render.blocks.text import Advice, Heading, faint, number
from iml_tutor.render.cells import Block, Cell, CellOrText, Frames
from iml_tutor.render.charts.chart import Chart, Curve
from iml_tutor.render.charts.figure import GAP_MARK
from iml_tutor.render.facts import about_background, columns_with_gaps
from iml_tutor.render.scene import Show
from iml_tutor.render.working_size import WorkingSize
from iml_tutor.study import Study


def ale_chart(ale: Ale) -> Chart:
    """Beside the PDP and the mean by group, each less the mean prediction."""
    xs = ale.edges.astype(float)
    edges = range(len(ale.edges))
    filled = np.unique(ale.intervals)
    base = float(ale.real_mean(None).value)
    series = [
        (xs, list(map(ale.ale, edges)), 0.0, Cell("●", "ink")),
        (xs, [ale.dependence.pd((edge,)) for edge in edges], base, Cell("○", "up")),
        (
            (xs[filled] + xs[filled - 1]) / 2,
            list(map(ale.real_mean, filled)),
            base,
            Cell("+", "down"),
        ),
    ]
    title = "● ALE  ○ PDP  + mean by group"
    if len(ale.gap_rows):  # they have no local effect
        gap, beside = len(ale.edges), np.array([np.nan])
        series += [
            (beside, [ale.real_mean(gap)], base, GAP_MARK),
            (beside, [ale.dependence.pd((gap,))], base, Cell("○", "up")),
        ]
        title += f"  {GAP_MARK.text} mean of the gaps"
    curves, marks = [], []
    for at, steps, shift, mark in reversed(series):
        ys = np.array([float(step.value) - shift for step in steps])
        curves.append(Curve(at, ys, mark.style))
        marks += [
            (x, y, mark._replace(step=step)) for x, y, step in zip(at, ys, steps, strict=True)
        ]
    y_span = np.concatenate([curve.ys for curve in curves])
    rug = np.append(ale.table.codes[:, ale.column], ale.gap_rows.codes[:, ale.column])
    return Chart(title, ale.feature, xs, y_span, curves, marks, rug)


def edges_listing(ale: Ale) -> Listing:
    def row(k: int) -> list[CellOrText]:
        within: list[CellOrText] = (
            [faint(str(len(ale.members[k]))), number(ale.local(k))] if k else ["", ""]
        )
        return [
            ale.feature.text(ale.edges[k]),
            *within,
            number(ale.accumulated(k)),
            number(ale.ale(k), "bold"),
        ]

    heads = [f"up to {ale.feature.name}", f"{ale.table.row_noun}s", "local", "accumulated", "ale"]
    return Listing(list(map(Head, heads)), len(ale.edges), row)


def working(ale: Ale, detail: Detail) -> list[Block]:
    blocks: list[Block] = []
    for step in map(ale.local, range(1, len(ale.edges)) if detail == "all" else ()):
        blocks += term_by_term(step) if step.inputs else opened(step)
    blocks += [Heading("Move each row across its interval, average, add up"), edges_listing(ale)]
    if detail != "none":
        blocks += [Equation(ale.centre, symbols=False, tight=True), Equation(ale.ale(1))]
    if detail == "summary":
        blocks.append(Advice.on("each row's two predictions", ale.local(1)))
    return [*blocks, Heading("Beside the partial dependence"), ale_chart(ale)]


def heading(ale: Ale, study: Study) -> tuple[str, dict[str, str]]:
    name, facts = ale.feature.name, about_background(ale.table, study)
    if name in columns_with_gaps(study.training):
        facts["Gaps"] = (
            f"A gap lies in no interval, so ALE leaves out the {ale.table.row_noun}s without "
            f"{name}. Its partial dependence shows what a gap does."
        )
    return f"Accumulated local effects of {name}", facts


def working_size(ale: Ale, detail: Detail) -> WorkingSize:
    steps = 3 * len(ale.table) * (detail == "all") + len(ale.edges) * (1 + 2 * (detail != "none"))
    return WorkingSize(steps, "a smaller background", ale.table.codes.size)


def as_pandas(ale: Ale, index: Index) -> Series:
    from iml_tutor.data.frames import to_frame

    return series(ale.values, to_frame([ale.feature], ale.edges[:, None])[ale.feature.name], "ale")


def show_edges(ale: Ale, show: Show) -> Frames:
    return [[edges_listing(ale)]]


VIEWS = Views(heading, working, working_size, lambda ale: [ale_chart(ale)], as_pandas)
SCENES = [show_edges]
SOURCE = {"ale": [Ale.effects, Ale.local_effects, Ale.values]}
