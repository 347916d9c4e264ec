"""Shapley values as a problem to work by hand: of a stated game, or of a prediction."""

import re
from collections.abc import Mapping
from dataclasses import replace
from fractions import Fraction
from typing import Any

import numpy as np

from iml_tutor.core.errors import TutorError, at
from iml_tutor.core.ids import parse_terms
from iml_tutor.core.notation import Array
from iml_tutor.data.groups import grouped
from iml_tutor.data.table import Column
from iml_tutor.marking.entries import Entries, as_names
from iml_tutor.marking.form_fields import (
    EXPLAIN_FIELD,
    MODEL_FIELD,
    TABLE_FIELD,
    FormField,
    once_each,
    typed_lines,
    typed_pairs,
    typed_values,
    written_values,
)
from iml_tutor.marking.read_model import MODEL_KEYS, read_model, refuse_too_much_by_hand
from iml_tutor.marking.read_table import read_instance, read_table
from iml_tutor.marking.typed import read_number
from iml_tutor.methods.contract import ProblemFormat, Statement
from iml_tutor.methods.shapley.calculation import Shapley
from iml_tutor.methods.shapley.games import Game, StatedGame, refuse_too_many
from iml_tutor.methods.shapley.orderings import solver
from iml_tutor.methods.shapley.prediction_games import BackgroundGame
from iml_tutor.methods.shapley.tables import game_facts, worths_grid
from iml_tutor.models.formula import Formula, workable

MOST_MISSING_LISTED = 4
MOST_PLAYERS_BY_HAND = 10


def read_game(problem: Mapping[str, Any]) -> StatedGame:
    with at("players"):
        players = as_names(problem["players"], '["A", "B", "C"]')
        refuse_too_many(len(players))
    worth = problem["worth"]
    with at("worth"):
        if isinstance(worth, str):
            presence = np.arange(2 ** len(players))[:, None] >> np.arange(len(players)) & 1
            worths = Formula(worth, [Column(name) for name in players]).predict(presence)
        elif isinstance(worth, dict):
            worths = _stated_worths(players, worth)
        else:
            raise TutorError('This must be a formula in quotes, or a table such as {"A,B" = 12}.')
    return StatedGame(players, workable(worths))


def _stated_worths(players: list[str], table: Mapping[str, Any]) -> Array:
    game = StatedGame(players, np.full(2 ** len(players), Fraction(0)))
    keys: dict[int, str] = {}
    for key, entry in table.items():
        with at(f'"{key}"'):
            coalition = game.coalition([key] if key in players else _members(key, players))
            if coalition in keys:
                raise TutorError(f'This is the same coalition as "{keys[coalition]}". Keep one.')
            keys[coalition] = key
            game.worths[coalition] = read_number(entry).value

    if missing := [c for c in game.coalitions if c and c not in keys]:
        listed = ", ".join(f'"{",".join(game.names(c))}"' for c in missing[:MOST_MISSING_LISTED])
        more = len(missing) - MOST_MISSING_LISTED
        listed += f" and {more} more" if more > 0 else ""
        raise TutorError(f"No worth is given for {listed}. Every coalition needs one, even if 0.")
    return game.worths


def _members(key: str, players: list[str]) -> list[str]:
    """Textbooks write {A, B}, AB or ∅."""
    names = [term.name for term in parse_terms(key.strip("{}∅ "))]
    run_together = len(names) == 1 and all(len(player) == 1 for player in players)
    return list(names[0].replace(" ", "").replace("+", "")) if run_together else names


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
    if isinstance(worth := entries["worth"], str):
        facts["Worth"] = f"{worth}, where a player is 1 if present and 0 if absent"
    return Statement(facts, brief={}, listing=worths_grid(game))


def _worth(text: str) -> dict[str, Any]:
    if not re.search(r"(?<![=<>!])=(?!=)", text):
        return {"worth": text}
    pairs = typed_pairs(typed_lines(text), "A,B = 12")
    return {"worth": once_each((re.sub(r"^v\((.*)\)$", r"\1", key), value) for key, value in pairs)}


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
        "A line a coalition; or a formula, with each player 1 or 0.",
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
