"""The known mistakes with Tree SHAP."""

from collections.abc import Iterator
from fractions import Fraction

import numpy as np

from iml_tutor.core.notation import written
from iml_tutor.core.rules import Rule
from iml_tutor.core.steps import Step
from iml_tutor.marking.mistake import Mistake
from iml_tutor.methods.shapley.calculation import Shapley
from iml_tutor.methods.shapley.mistakes import mistakes as shapley_mistakes
from iml_tutor.methods.tree_shap.calculation import TreePathGame, tree_game
from iml_tutor.models.trees import LEAF


class EvenSplit(TreePathGame):
    share_rule = Rule(lambda samples: samples[0] * 0 + Fraction(1, 2), "")


class OwnPath(Shapley):
    """Saabas's method: each split on the row's own path credits its change of the node's mean."""

    game: TreePathGame

    def phi(self, player: int) -> Step:
        game, node, credit = self.game, 0, self.game.worths[0] * 0
        while game.trees.yes[node] != LEAF:
            child = game.followed(node)
            if game.asked[node] == player:
                credit += game.walk_value(child, 0) - game.walk_value(node, 0)
            node = child
        return Step(self.phi_id(player), "", credit, self.decimals)


def mistakes(shapley: Shapley) -> Iterator[Mistake]:
    game = tree_game(shapley)
    yield Mistake(
        "even-split",
        "you give each branch a half at a split on an absent feature",
        "Each branch counts by its share of the samples: " + _first_uneven_split(game),
        lambda: Shapley(EvenSplit(game.trees, game.explained, game.groups)),
    )
    yield Mistake(
        "own-path-only",
        "you walk only the row's own path and credit each split with the change in the "
        "node's mean (the method of Saabas)",
        "That follows one order, the tree's. A Shapley value averages over all orders.",
        lambda: OwnPath(game),
    )
    yield from shapley_mistakes(shapley)


def _first_uneven_split(game: TreePathGame) -> str:
    trees = game.trees
    splits = np.flatnonzero(trees.yes != LEAF)
    for node in splits[game.shares[trees.yes[splits]] * 2 != 1][:1]:
        yes, no, both = (
            written(trees.samples[n], 0) for n in (trees.yes[node], trees.no[node], node)
        )
        return f"{yes}/{both} and {no}/{both} at {trees.question(node)}."
    return "here, halves."
