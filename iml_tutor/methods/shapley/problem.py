"""Shapley values as a problem to work by hand: of a stated game, or of a prediction."""

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from iml_tutor.core.errors import TutorError, at
from iml_tutor.data.groups import grouped
from iml_tutor.data.table import Column
from iml_tutor.marking.entries import Entries, as_names
from iml_tutor.marking.form_fields import (
    EXPLAIN_FIELD,
    MODEL_FIELD,
    TABLE_FIELD,
    FormField,
    once_each,
    typed_values,
    written_values,
)
from iml_tutor.marking.read_model import MODEL_KEYS, read_model, refuse_too_much_by_hand
from iml_tutor.marking.read_table import read_instance, read_table
from iml_tutor.methods.contract import ProblemFormat, Statement
from iml_tutor.methods.shapley.calculation import Shapley
from iml_tutor.methods.shapley.games import Game, StatedGame, refuse_too_many
from iml_tutor.methods.shapley.orderings import solver
from iml_tutor.methods.shapley.prediction_games import BackgroundGame
from iml_tutor.methods.shapley.tables import game_facts, worths_grid
from iml_tutor.methods.shapley.worth_tables import listed_worths, stated_worths
from iml_tutor.models.formula import Formula, workable

MOST_PLAYERS_BY_HAND = 10


def read_game(problem: Mapping[str, Any]) -> StatedGame:
    with at("players"):
        players = as_names(problem["players"], '["A", "B", "C"]')
        refuse_too_many(len(players))
    worth = problem["worth"]
    with at("worth"):
        if isinstance(worth, str) and (listed := listed_worths(worth)):
            worths = stated_worths(players, listed)
        elif isinstance(worth, str):
            presence = np.arange(2 ** len(players))[:, None] >> np.arange(len(players)) & 1
            worths = Formula(worth, [Column(name) for name in players]).predict(presence)
        elif isinstance(worth, dict):
            worths = stated_worths(players, worth.items())
        else:
            raise TutorError('This must be a formula in quotes, or a table such as {"A,B" = 12}.')
    return StatedGame(players, workable(worths))


def read_small_game(entries: Entries) -> StatedGame:
    """For the methods that do more with a game than to enumerate it."""
    game = read_game(entries)
    if len(game.players) > MOST_PLAYERS_BY_HAND:
        raise TutorError(f"This kind of problem may have up to {MOST_PLAYERS_BY_HAND} players.")
    return game


def read_prediction(entries: Entries) -> Shapley:
    table = read_table(entries)
    model = read_model(entries, table)
    refuse_too_many(len(table.columns))
    row = read_instance(entries["instance"], table.columns)
    refuse_too_much_by_hand(2 ** len(table.columns), table)
    return Shapley(BackgroundGame(model, row, grouped(table), table))


def game_statement(game: Game, entries: Entries) -> Statement:
    facts = game_facts(game)
    if isinstance(game, BackgroundGame):
        return Statement(facts, game.model, game.background, {"Explain": facts["Players"]})
    if isinstance(worth := entries["worth"], str) and not listed_worths(worth):
        facts["Worth"] = f"{worth}, where a player is 1 if present and 0 if absent"
    return Statement(facts, brief={}, listing=worths_grid(game))


def _worth(text: str) -> dict[str, Any]:
    listed = listed_worths(text)
    if listed is None:
        return {"worth": text}
    return {
        "worth": once_each((re.sub(r"^v\((.*)\)$", r"\1", key), worth) for key, worth in listed)
    }


def _written_worth(entries: Entries) -> str:
    if isinstance(worth := entries["worth"], str):
        return worth
    return "\n".join(f"{coalition or 'v()'} = {value}" for coalition, value in worth.items())


GAME_FIELDS = [
    FormField(
        "Players",
        "Their names.",
        "A, B, C",
        lambda text: {"players": typed_values(text)},
        lambda entries: written_values(entries["players"]),
    ),
    FormField(
        "Worth",
        "Each coalition's worth; or a formula, with each player 1 or 0.",
        "A = 6\nB = 12\nC = 42\nA,B = 12\nA,C = 42\nB,C = 42\nA,B,C = 42",
        _worth,
        _written_worth,
        10,
    ),
]
GAME_FORMAT: ProblemFormat[Shapley] = ProblemFormat(
    "Shapley values of a game",
    ["players", "worth"],
    [],
    lambda entries: Shapley(read_game(entries)),
    lambda shapley, entries: game_statement(shapley.game, entries),
    GAME_FIELDS,
    results=["phi"],
    unasked=["weighted", "total"],
    tab="Game",
    viewed=lambda shapley, by: solver(by or "coalitions", len(shapley.players))(shapley.game),
)
FORMATS = {
    "game": GAME_FORMAT,
    "shapley": replace(
        GAME_FORMAT,
        title="Shapley values of a prediction",
        needs=["columns", "rows", "instance"],
        may_have=[*MODEL_KEYS, "target"],
        read=read_prediction,
        fields=[TABLE_FIELD, MODEL_FIELD, EXPLAIN_FIELD],
        tab="Shapley",
    ),
}
