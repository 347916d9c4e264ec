"""Sampled orderings, Kernel SHAP and interactions: their tables, and their worked solutions."""

from collections.abc import Iterator

import numpy as np

from iml_tutor.data.table import Column
from iml_tutor.display.bars import Bar, bars
from iml_tutor.display.cells import Block, Cell, Part
from iml_tutor.display.chart import Chart, Curve
from iml_tutor.display.equation import Equation
from iml_tutor.display.listing import Head, Listing
from iml_tutor.display.pushes import strongest_first, waterfall
from iml_tutor.display.shapley import dots, dots_key, efficiency, orderings_listing
from iml_tutor.display.text import Advice, Heading, Paragraph, faint, number
from iml_tutor.display.working import opened
from iml_tutor.methods.interactions import Interactions
from iml_tutor.methods.kernel import KernelShap
from iml_tutor.methods.sampling import SampledShapley
from iml_tutor.methods.shapley import Shapley
from iml_tutor.notation import counted
from iml_tutor.steps import Detail, Step

MOST_PAIRS_SHOWN = 10
POINTS_OF_A_RUNNING_MEAN = 150


def estimates(result: SampledShapley | KernelShap) -> list[Block]:
    if isinstance(result, KernelShap):
        used = counted(len(result.used), "coalition")
        key = f"estimates, from {used}" if result.is_estimate else f"exact, from all {used}"
        return [Paragraph(faint(key), tight=True), waterfall(result)]
    key = f"estimates, from {len(result.orderings)} orderings; ▒░ ± one standard error"
    entries = [
        Bar(result.game.label(p), result.phis[p], result.se(p)) for p in strongest_first(result)
    ]
    return [Paragraph(faint(key), tight=True), bars(entries)]


def convergence(result: SampledShapley, player: int) -> Chart:
    """The estimate after each further ordering, beside the exact value."""
    adds = np.array([float(step.value) for step in result.phis[player].inputs])
    counts, exact = np.arange(1, len(adds) + 1), Shapley(result.game).phis[player]
    shown = slice(None, None, -(-len(adds) // POINTS_OF_A_RUNNING_MEAN))
    means, level = adds.cumsum() / counts, np.full(2, float(exact.value))
    return Chart(
        f"● estimate of {exact.id}  ○ exact",
        Column("orderings"),
        counts,
        np.append(means, level),
        [Curve(counts[[0, -1]], level, "up"), Curve(counts[shown], means[shown], "ink")],
        [
            (1, level[0], Cell("○", "up", exact)),
            (len(adds), means[-1], Cell("●", "ink", result.phis[player])),
        ],
    )


def sampling_working(result: SampledShapley, detail: Detail) -> list[Block]:
    top = strongest_first(result)[0]
    blocks: list[Block] = []
    if detail == "all":
        blocks += [Heading("What each player adds in each ordering"), orderings_listing(result)]
    for player in {"all": result.players, "summary": [top], "none": []}[detail]:
        blocks += [
            Equation(result.phis[player], symbols=False, tight=True),
            Equation(result.se(player)),
        ]
    if detail == "summary":
        blocks.append(Advice.on("each ordering", result.phis[top]))
    return [*blocks, Heading("Estimated Shapley values"), *estimates(result), *efficiency(result)]


def regression_listing(result: KernelShap) -> Listing:
    game = result.game

    def row(index: int) -> list[Part]:
        coalition = result.used[index]
        weight = (
            str(result.counts[index])
            if result.is_estimate
            else number(result.kernel(coalition.bit_count()))
        )
        return [dots(game, coalition), number(game.worth(coalition)), weight]

    heads: list[Head | str] = [Head("coalition", left=True), "worth"]
    return Listing(
        [*heads, "times drawn" if result.is_estimate else "kernel weight"], len(result.used), row
    )


def kernel_working(result: KernelShap, detail: Detail) -> list[Block]:
    blocks: list[Block] = []
    if detail != "none" and not result.is_estimate:
        weights = list(map(result.kernel, result.players[1:]))
        blocks += [
            Heading("The kernel weights"),
            *(Equation(w, symbols=False, tight=w is not weights[-1]) for w in weights),
        ]
    if detail == "all":
        blocks += [
            Heading("The rows of the regression"),
            dots_key(result.game),
            regression_listing(result),
        ]
    elif detail == "summary":
        blocks.append(
            Advice.on("the rows of the regression", result.phis[strongest_first(result)[0]])
        )
    return [*blocks, Heading("Its coefficients"), *estimates(result), *efficiency(result)]


def strongest_pairs(result: Interactions) -> list[Step]:
    steps = [result.interaction(*pair) for pair in result.pairs]
    return sorted(steps, key=lambda step: -abs(float(step.value)))


def pair_bars(result: Interactions, most: int | None = MOST_PAIRS_SHOWN) -> list[Block]:
    steps = strongest_pairs(result)[:most]
    key = f"each partner's half, for {len(steps)} of the {counted(len(result.pairs), 'pair')}"
    return [
        Paragraph(faint(key), tight=True),
        bars([Bar(step.id.removeprefix("interaction")[1:-1], step) for step in steps]),
    ]


def interactions_working(result: Interactions, detail: Detail) -> Iterator[Block]:
    for step in strongest_pairs(result) if detail == "all" else ():
        yield Heading(step.id)
        yield from (Equation(t.inputs[1], symbols=False, tight=True) for t in step.inputs)
        yield from opened(step)[:0:-1]
    if detail == "summary":
        yield Advice.on("each pair's synergies", strongest_pairs(result)[0])
    rows: list[list[Part]] = [
        [result.game.label(p), number(result.shapley.phis[p]), number(result.main(p))]
        for p in strongest_first(result.shapley)
    ]
    yield from [
        Heading("Interactions"),
        *pair_bars(result, None if detail == "all" else MOST_PAIRS_SHOWN),
        Heading("What is left of each Shapley value without them"),
        Listing.of([Head("", left=True), "phi", "main effect"], rows),
    ]
