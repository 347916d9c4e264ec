"""Shapley values, asked of shap."""

import math
from collections.abc import Callable
from dataclasses import replace
from itertools import pairwise

import numpy as np
import shap

from iml_tutor.methods.all_rows import AllRows
from iml_tutor.methods.interactions import Interactions
from iml_tutor.methods.prediction_games import BackgroundGame
from iml_tutor.methods.shapley import Shapley
from iml_tutor.methods.tree_shap import TreePathGame
from iml_tutor.models.trees import LEAF
from iml_tutor.notation import Array
from iml_tutor.progress import tracked
from iml_tutor.reference.check import MOST_PREDICTIONS_ASKED, Check
from iml_tutor.reference.stand_ins import StandIns
from iml_tutor.reference.worths import worths_anew

MOST_CELLS_AT_ONCE = 4_000_000
DEEPEST_TREE_ASKED = 5000  # shap reserves 16 × depth² bytes, and aborts the process if it cannot


def check_shapley(shapley: Shapley) -> Check:
    game = shapley.game
    ours = [game.worth(0), *shapley.phis]
    if isinstance(game, TreePathGame):
        if (depth := len(game.trees.levels)) > DEEPEST_TREE_ASKED:
            reason = f"A tree is {depth} deep, and it can check up to {DEEPEST_TREE_ASKED}."
            return Check.skipped("shap", "TreeExplainer", reason)
        theirs = _by_tree_explainer(game)
        # The model's own prediction shows that the trees were read as it uses them.
        return Check(
            "shap", "TreeExplainer", [*ours, game.prediction], np.append(theirs, theirs.sum())
        )
    if isinstance(game, BackgroundGame):
        if (most := MOST_PREDICTIONS_ASKED >> len(game.players)) < len(game.background):
            reason = f"It would take too long. It can check a --background of up to {most}."
            return Check.skipped("shap", "ExactExplainer", reason)
        # The explained row comes first, so it is all zeros: no other whole number is close to 0.
        stand_ins = StandIns(game.model, np.vstack([game.row, game.background.codes]), game.groups)
        theirs = _by_exact_explainer(stand_ins.predict, stand_ins.table[0], stand_ins.table[1:])
    else:
        theirs = _of_worths(game.worths)
    return Check("shap", "ExactExplainer", ours, theirs, precision=game.precision)


def check_all_rows(result: AllRows) -> Check:
    """shap takes seconds for each row, so it is asked about a few."""
    table, rows = result.table, result.examples
    checks = [check_shapley(result.one(row)) for row in tracked(rows, len(rows), "Asking shap")]
    if checks[0].skipped_because:
        return checks[0]
    # Each value was found twice: among all rows, and by enumerating for this row alone.
    ours = [result.phi(player, row) for row in rows for player in result.players]
    ours += [phi for row in rows for phi in result.one(row).phis]
    values = [check.theirs[1 : 1 + len(result.players)] for check in checks]
    note = (
        f"Checked on {len(rows)} of the {table.size}: {', '.join(table.labels[r] for r in rows)}."
    )
    ours += map(result.mean_abs_phi, result.players)
    sizes = shap.Explanation(result.values).abs.mean(0).values
    theirs = np.hstack([checks[0].theirs[0], *values, *values, sizes])
    return replace(checks[0], ours=[result.base, *ours], theirs=theirs, note=note)


def check_interactions(result: Interactions) -> Check:
    """A's interaction with B is half of B's Shapley value in the game of what A adds.

    ExactExplainer's own `interactions` are another index, Shapley-Taylor's.
    """
    game, players = result.game, result.shapley.players
    worths, note = worths_anew(game, range(game.everyone + 1))
    ours, theirs, mains = [], [], _of_worths(worths)[1:]
    for player in players:
        without = np.flatnonzero(np.arange(len(worths)) >> player & 1 == 0)
        halves = _of_worths(worths[without | 1 << player] - worths[without])[1:] / 2
        ours += [result.interaction(player, other) for other in players if other != player]
        theirs += list(halves)
        mains[player] -= halves.sum()
    return Check(
        "shap",
        "ExactExplainer",
        [*ours, *map(result.main, players)],
        np.append(theirs, mains),
        note,
        precision=game.precision,
        scale=float(abs(worths).max()),
    )


def _of_worths(worths: Array) -> Array:
    """Any game is a model of who is present, explained against a row with nobody in it."""
    numbers, bits = worths.astype(float), 2 ** np.arange(len(worths).bit_length() - 1)
    return _by_exact_explainer(
        lambda present: numbers[present.astype(int) @ bits],
        np.ones(len(bits)),
        np.zeros((1, len(bits))),
    )


def _by_exact_explainer(predict: Callable[[Array], Array], row: Array, background: Array) -> Array:
    """shap holds all changed rows in memory at once, so a large background goes in parts.

    A worth is a mean over the background, so the parts' results average to that of the whole.
    """
    parts = math.ceil(background.size * 2 ** len(row) / MOST_CELLS_AT_ONCE)
    results, sizes = [], []
    for part in np.array_split(background, min(parts, len(background))):
        # Without max_samples, shap quietly keeps only 100 background rows.
        masker = shap.maskers.Independent(part, max_samples=len(part))
        result = shap.ExactExplainer(predict, masker)(row[None], silent=True)
        results.append(np.append(result.base_values[0], result.values[0]))
        sizes.append(len(part))
    return np.asarray(np.average(results, axis=0, weights=sizes))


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
