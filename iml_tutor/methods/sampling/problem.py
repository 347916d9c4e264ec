"""Sampled orderings as a problem to work by hand."""

from iml_tutor.core.errors import TutorError, at
from iml_tutor.marking.entries import Entries, as_list, as_names
from iml_tutor.marking.read_table import MOST_ROWS
from iml_tutor.methods.parts import ProblemFormat
from iml_tutor.methods.sampling.calculation import SampledShapley
from iml_tutor.methods.shapley.games import Game
from iml_tutor.methods.shapley.orderings import Ordering
from iml_tutor.methods.shapley.problem import game_statement, read_small_game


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


FORMATS = {
    "sampling": ProblemFormat(
        "Shapley values, estimated from a few orderings",
        ["players", "worth", "orderings"],
        [],
        read,
        lambda estimate, entries: game_statement(estimate.game, entries),
        [],
        results=["phi"],
    )
}
