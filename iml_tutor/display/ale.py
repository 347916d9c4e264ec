"""The picture of accumulated local effects, and the worked solution around it."""

import numpy as np

from iml_tutor.display.cells import Block, Cell, Part
from iml_tutor.display.chart import Chart, Curve
from iml_tutor.display.equation import Equation
from iml_tutor.display.figure import GAP_MARK
from iml_tutor.display.listing import Head, Listing
from iml_tutor.display.text import Advice, Heading, faint, number
from iml_tutor.display.working import steps_listing
from iml_tutor.methods.ale import Ale
from iml_tutor.steps import Detail


def ale_chart(ale: Ale) -> Chart:
    """Beside the PDP and the mean by group, each less the mean prediction."""
    xs, edges, base = (
        ale.edges.astype(float),
        range(len(ale.edges)),
        float(ale.real_mean(None).value),
    )
    series = [
        (xs, list(map(ale.ale, edges)), 0.0, Cell("●", "ink")),
        (xs, [ale.dependence.pd((edge,)) for edge in edges], base, Cell("○", "up")),
        ((xs[1:] + xs[:-1]) / 2, list(map(ale.real_mean, edges[1:])), base, Cell("+", "down")),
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
    def row(k: int) -> list[Part]:
        within: list[Part] = (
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


def ale_working(ale: Ale, detail: Detail) -> list[Block]:
    blocks: list[Block] = []
    for step in map(ale.local, range(1, len(ale.edges)) if detail == "all" else ()):
        blocks += [
            Heading(f"For {step.id}"),
            steps_listing(step.inputs),
            Equation(step, symbols=False),
        ]
    blocks += [Heading("Move each row across its interval, average, add up"), edges_listing(ale)]
    if detail != "none":
        blocks += [Equation(ale.centre, symbols=False, tight=True), Equation(ale.ale(1))]
    if detail == "summary":
        blocks.append(Advice.on("each row's two predictions", ale.local(1)))
    return [*blocks, Heading("Beside the partial dependence"), ale_chart(ale)]
