"""Tree SHAP as a problem to work by hand."""

import re
from collections.abc import Iterator

from iml_tutor.core.errors import at
from iml_tutor.data.groups import grouped
from iml_tutor.data.table import Column
from iml_tutor.marking.entries import Entries, as_names, as_table
from iml_tutor.marking.form_fields import EXPLAIN_FIELD, FormField, typed_tree, written_tree
from iml_tutor.marking.read_table import column_for, read_instance
from iml_tutor.marking.read_tree import DEEPEST_TREE, read_tree
from iml_tutor.methods.contract import ProblemFormat, Statement
from iml_tutor.methods.shapley.calculation import Shapley
from iml_tutor.methods.shapley.games import refuse_too_many
from iml_tutor.methods.shapley.orderings import solver
from iml_tutor.methods.shapley.tables import game_facts
from iml_tutor.methods.tree_shap.calculation import TreePathGame, tree_game
from iml_tutor.render.blocks.tree_outline import tree_outline


def read(entries: Entries) -> Shapley:
    instance, nodes = entries["instance"], entries["tree"]
    row = read_instance(instance, columns_of_tree(instance, nodes))
    return Shapley(
        TreePathGame(read_tree(nodes, row.columns, needs_samples=True), row, grouped(row))
    )


def columns_of_tree(instance: object, tree: object) -> list[Column]:
    """With no table, the instance names the columns, and the splits name further categories."""
    with at("instance"):
        cells = as_table(instance, "{ X = 130, Y = 65 }")
        refuse_too_many(len(as_names(list(cells), "{ X = 130 }")))
    words = [word for split in _splits(tree) for word in re.findall(r"""['"](.*?)['"]""", split)]
    return [column_for(name, [cell], words) for name, cell in cells.items()]


def _splits(tree: object, depth: int = 0) -> Iterator[str]:
    for entry in tree.values() if isinstance(tree, dict) and depth <= DEEPEST_TREE else ():
        yield from [entry] if isinstance(entry, str) else _splits(entry, depth + 1)


def statement(shapley: Shapley, entries: Entries) -> Statement:
    facts = game_facts(shapley.game)
    brief = {"Explain": facts["Players"], "Tree": "with its sample counts in brackets"}
    return Statement(
        facts, brief=brief, listing=tree_outline(tree_game(shapley).trees, compact=True)
    )


def viewed(shapley: Shapley, by: str | None) -> Shapley:
    """Unasked, a small tree goes by orderings, as books do."""
    count = len(shapley.players)
    return solver(by or ("orderings" if count <= 3 else "coalitions"), count)(shapley.game)


_TREE = FormField(
    "Tree",
    "Under a question, its two branches. A leaf: value, samples.",
    "X <= 100\n  yes: Y <= 80\n    yes: 20, 4 samples\n    no: 30, 2 samples\n"
    "  no: X <= 150\n    yes: 45, 3 samples\n    no: 60, 1 sample",
    typed_tree,
    written_tree,
    10,
)
_FIELDS = [_TREE, EXPLAIN_FIELD._replace(example="X = 130, Y = 65")]
FORMATS = {
    "treeshap": ProblemFormat(
        "Tree SHAP",
        ["instance", "tree"],
        [],
        read,
        statement,
        _FIELDS,
        results=["phi"],
        unasked=["weighted", "total"],
        viewed=viewed,
    )
}
