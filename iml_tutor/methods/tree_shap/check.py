"""Tree SHAP's values, asked of shap."""

from itertools import pairwise

import numpy as np
import shap

from iml_tutor.core.notation import Array
from iml_tutor.methods.shapley.calculation import Shapley
from iml_tutor.methods.tree_shap.calculation import TreePathGame, tree_game
from iml_tutor.models.trees import LEAF
from iml_tutor.reference.check import Check

LIBRARY = "shap"


DEEPEST_TREE_ASKED = 5000  # shap reserves 16 × depth² bytes, and aborts the process if it cannot


def check(shapley: Shapley) -> Check:
    game = tree_game(shapley)
    if (depth := len(game.trees.levels)) > DEEPEST_TREE_ASKED:
        reason = f"A tree is {depth} deep, and it can check up to {DEEPEST_TREE_ASKED}."
        return Check.skipped(LIBRARY, "TreeExplainer", reason)
    theirs = _by_tree_explainer(game)
    # The model's own prediction shows that the trees were read as it uses them.
    ours = [game.worth(0), *shapley.phis, game.prediction]
    return Check(LIBRARY, "TreeExplainer", ours, np.append(theirs, theirs.sum()))


def _by_tree_explainer(game: TreePathGame) -> Array:
    """Hands shap the trees with each split renamed to its player, and a row of zeros.

    Given the fitted model itself, shap would let each dummy play alone, which is another game.
    """
    trees = game.trees
    scale = 1 / len(trees.roots) if trees.start is None else 1

    def tree(root: int, end: int) -> dict[str, Array]:
        nodes = slice(root, end)
        is_leaf = trees.yes[nodes] == LEAF
        left, right = (np.where(is_leaf, -1, side[nodes] - root) for side in (trees.yes, trees.no))
        return {
            "children_left": left,
            "children_right": right,
            "children_default": left,
            "features": np.where(is_leaf, -1, game.asked[nodes]),
            "thresholds": np.where(game.answers[nodes], 1.0, -1.0),
            "values": scale * trees.value[nodes, None].astype(float),
            "node_sample_weight": trees.samples[nodes].astype(float),
        }

    model = {
        "trees": [tree(*bounds) for bounds in pairwise([*trees.roots, len(trees.yes)])],
        "base_offset": trees.start or 0.0,
    }
    explainer = shap.TreeExplainer(model, feature_perturbation="tree_path_dependent")
    values = explainer.shap_values(np.zeros((1, len(game.players))), check_additivity=False)
    return np.append(explainer.expected_value, values)
