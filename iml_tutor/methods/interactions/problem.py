"""Shapley interaction values as a problem to work by hand."""

from dataclasses import replace

from iml_tutor.marking.entries import Entries
from iml_tutor.methods.contract import ProblemFormat, Statement
from iml_tutor.methods.interactions.calculation import Interactions
from iml_tutor.methods.shapley.calculation import Shapley
from iml_tutor.methods.shapley.problem import GAME_FIELDS, game_statement, read_small_game

CONVENTION = {
    "Interaction": "half the synergies' mean, Shapley-weighted with the pair as one",
    "Main effect": "a player's Shapley value minus its interactions",
}


def statement(result: Interactions, entries: Entries) -> Statement:
    stated = game_statement(result.game, entries)
    return replace(stated, facts=stated.facts | CONVENTION, brief=CONVENTION)


FORMATS = {
    "interactions": ProblemFormat(
        "Shapley interaction values",
        ["players", "worth"],
        [],
        lambda entries: Interactions(Shapley(read_small_game(entries))),
        statement,
        GAME_FIELDS,
        results=["interaction", "main"],
        unasked=["weighted", "total"],
        tab="Interactions",
    )
}
