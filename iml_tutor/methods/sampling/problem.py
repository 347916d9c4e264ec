"""Sampled orderings as a problem to work by hand."""

import re
from dataclasses import replace
from typing import Any

from iml_tutor.core.errors import TutorError, at
from iml_tutor.marking.entries import Entries, as_list, as_names
from iml_tutor.marking.form_fields import FormField, typed_lines, typed_values, written_values
from iml_tutor.marking.read_table import MOST_ROWS
from iml_tutor.methods.contract import ProblemFormat, Statement
from iml_tutor.methods.sampling.calculation import SampledShapley
from iml_tutor.methods.shapley.games import Game
from iml_tutor.methods.shapley.orderings import Ordering
from iml_tutor.methods.shapley.problem import GAME_FIELDS, game_statement, read_small_game


def read(entries: Entries) -> SampledShapley:
    game = read_small_game(entries)
    with at("orderings"):
        orderings = [
            _ordering(each, game) for each in as_list(entries["orderings"], '[["A", "B"]]')
        ]
        if not 2 <= len(orderings) <= MOST_ROWS:
            raise TutorError(f"Give from 2 to {MOST_ROWS} of them.")
    return SampledShapley(game, orderings)


def _ordering(entry: object, game: Game) -> Ordering:
    names = as_names(entry, '["A", "B"]')
    if game.coalition(names) != game.everyone:
        raise TutorError(f"{', '.join(names)} leaves somebody out. Name every player.")
    return tuple(map(game.player, names))


def statement(estimate: SampledShapley, entries: Entries) -> Statement:
    drawn = ("→".join(estimate.names[p] for p in ordering) for ordering in estimate.orderings)
    facts = {"Drawn": "; ".join(drawn), "Spread": "the standard deviation, with n − 1 for n draws"}
    stated = game_statement(estimate.game, entries)
    return replace(stated, facts=stated.facts | facts, brief=facts)


def _typed_orderings(text: str) -> dict[str, Any]:
    return {"orderings": [typed_values(re.sub("→|-?>", ", ", line)) for line in typed_lines(text)]}


_ORDERINGS = FormField(
    "Orderings",
    "A line for each that was drawn, with the first to arrive first.",
    "A, B, C\nC, A, B\nB, A, C\nA, C, B",
    _typed_orderings,
    lambda entries: "\n".join(map(written_values, entries["orderings"])),
    4,
)
FORMATS = {
    "sampling": ProblemFormat(
        "Shapley values, estimated from a few orderings",
        ["players", "worth", "orderings"],
        [],
        read,
        statement,
        [*(field._replace(lines=1) for field in GAME_FIELDS), _ORDERINGS],  # all on one screen
        results=["phi", "se"],
        unasked=["total"],
        tab="Sampling",
    )
}
