"""Shapley interaction values as a problem to work by hand."""

from iml_tutor.methods.interactions.calculation import Interactions
from iml_tutor.methods.parts import ProblemFormat
from iml_tutor.methods.shapley.calculation import Shapley
from iml_tutor.methods.shapley.problem import GAME_FIELDS, game_statement, read_small_game

FORMATS = {
    "interactions": ProblemFormat(
        "Shapley interaction values",
        ["players", "worth"],
        [],
        lambda entries: Interactions(Shapley(read_small_game(entries))),
        lambda result, entries: game_statement(result.game, entries),
        GAME_FIELDS,
        results=["interaction"],
        unasked=["weighted", "total"],
        tab="Interactions",
    )
}
