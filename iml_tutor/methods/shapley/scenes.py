"""Shapley values in a lesson, frame by frame."""

from iml_tutor.core.steps import OnDemand
from iml_tutor.methods.shapley.calculation import Shapley
from iml_tutor.methods.shapley.charts import force_plot, waterfall
from iml_tutor.methods.shapley.games import coalition_of
from iml_tutor.methods.shapley.orderings import ShapleyByOrderings, solver
from iml_tutor.methods.shapley.tables import (
    axioms,
    contributions_listing,
    dots,
    dots_key,
    efficiency,
    orderings_listing,
    worths_grid,
    worths_listing,
)
from iml_tutor.render.blocks.equation import Equation, equations
from iml_tutor.render.blocks.opened import steps_listing
from iml_tutor.render.blocks.text import Paragraph
from iml_tutor.render.cells import Block, Cell, Frames
from iml_tutor.render.scene import Show


def show_join(shapley: Shapley, show: Show) -> Frames:
    """The players arrive one by one, each with its marginal contribution."""
    game = shapley.game
    order = [game.player(name) for name in show.order or game.players]

    def frame(index: int) -> list[Block]:
        joiner, before = order[index], coalition_of(order[:index])
        worth = game.worth(before | 1 << joiner)
        caption = Paragraph(
            f"{dots(game, before, joiner)}  ",
            Cell(game.label(joiner), "lit"),
            f" joins {game.spoken(before)}.",
        )
        rows = [steps_listing(worth.inputs)] if worth.inputs and worth.inputs[0].row else []
        delta = Equation(shapley.delta(joiner, before))
        return [caption, *rows, Equation(worth, symbols=False, tight=True), delta]

    return OnDemand(len(order), frame)


def show_orderings(shapley: Shapley, show: Show) -> Frames:
    by_orderings = solver("orderings", len(shapley.players))(shapley.game)
    assert isinstance(by_orderings, ShapleyByOrderings)
    return OnDemand(
        len(by_orderings.orderings) + 1,
        lambda index: [orderings_listing(by_orderings, index + 1)],
    )


def show_worths(shapley: Shapley, show: Show) -> Frames:
    return [[dots_key(shapley.game), worths_listing(shapley.game)]]


def show_worths_grid(shapley: Shapley, show: Show) -> Frames:
    return [[worths_grid(shapley.game)]]


def show_weights(shapley: Shapley, show: Show) -> Frames:
    return [equations(shapley.weights)]


def show_contributions(shapley: Shapley, show: Show) -> Frames:
    """One player's marginal contributions with their sum, or with no `feature` everyone's."""
    key = dots_key(shapley.game, joining=True)
    if show.feature is None:
        return [[key, contributions_listing(shapley, shapley.players)]]
    player = shapley.game.player(show.feature)
    listing = contributions_listing(shapley, [player])
    return [[key, listing, Equation(shapley.phis[player], symbols=False)]]


def show_all_orderings(shapley: Shapley, show: Show) -> Frames:
    return [show_orderings(shapley, show)[-1]]


def show_axioms(shapley: Shapley, show: Show) -> Frames:
    return [axioms(shapley)]


def show_waterfall(shapley: Shapley, show: Show) -> Frames:
    """A few players come one at a time; many come at once."""
    if not shapley.hand_sized:
        return [[waterfall(shapley)]]
    return [[waterfall(shapley, shown + 1)] for shown in shapley.players]


def show_force_plot(shapley: Shapley, show: Show) -> Frames:
    return [[force_plot(shapley)]]


def show_efficiency(shapley: Shapley, show: Show) -> Frames:
    return [efficiency(shapley)]


SHAPLEY_SCENES = [
    show_join,
    show_orderings,
    show_worths,
    show_worths_grid,
    show_weights,
    show_contributions,
    show_all_orderings,
    show_axioms,
    show_waterfall,
    show_force_plot,
    show_efficiency,
]
