"""The Shapley values of many rows at once, read off the trees' leaves.

For one leaf, one explained row and one background row, the game is all or nothing: the players on
which the background row is outside the box must be present (n of them), and those on which the
explained row is outside must be absent (f of them). Each of the n then gets (n − 1)! f! / (n + f)!
of the leaf's value, and each of the f loses n! (f − 1)! / (n + f)!. Only these two patterns matter,
so rows are counted by pattern, and each pair of patterns is worked out once for many leaves.
"""

from collections.abc import Iterator, Sequence
from functools import cache
from math import comb

import numpy as np
from scipy.sparse import csr_array

from iml_tutor.core.notation import Array
from iml_tutor.data.groups import Group, owners_of
from iml_tutor.models.fast.bitsets import unpacked
from iml_tutor.models.fast.boxes import ROWS_PER_BLOCK, Boxes, TreeBatch
from iml_tutor.models.fast.cores import slices

CELLS_AT_ONCE = 2**18
MOST_PLAYERS_FOR_ALL_PATTERNS = 10  # past this, one leaf's rows show far fewer patterns than exist


def shapley_sums(boxes: Boxes, background: Array, rows: Array, groups: Sequence[Group]) -> Array:
    """Summed over the trees and the background rows. Shape (rows, groups)."""

    def sums(batch: TreeBatch, block: Array, passing: Array) -> Array:
        result = np.zeros((len(rows), len(groups)))
        for some in slices(len(rows), ROWS_PER_BLOCK):
            explained = rows[some]
            its_own = None if np.array_equal(explained, block) else batch.passing(explained)
            for players, leaves in _alike_leaves(batch, max(len(block), len(explained))):
                gates = batch.gates[np.ix_(players, leaves)]
                behind = _patterns(passing, gates, len(block))
                ahead = behind if its_own is None else _patterns(its_own, gates, len(explained))
                result[some, players] += _shares(behind, ahead, batch.values[leaves], len(players))
        return result

    return np.asarray(sum(boxes.each(sums, background, owners_of(groups))))


def _alike_leaves(batch: TreeBatch, rows: int) -> Iterator[tuple[Array, Array]]:
    """Batches of leaves whose paths ask about the same players, with those players."""
    asked = (1 << np.arange(len(batch.gates))) @ (batch.gates > 0)
    order = np.argsort(asked, kind="stable")
    for leaves in np.split(order, np.flatnonzero(np.diff(asked[order])) + 1):
        players = np.flatnonzero(batch.gates[:, leaves[0]])
        if count := len(players):  # a tree of one leaf gives nobody anything
            most = CELLS_AT_ONCE // max(rows, count * 2**count // 2)
            for some in slices(len(leaves), most if count <= MOST_PLAYERS_FOR_ALL_PATTERNS else 1):
                yield players, leaves[some]


def _patterns(passing: Array, gates: Array, rows: int) -> Array:
    """Bit i says that the row is outside the box on player i. Shape (rows, leaves)."""
    patterns = np.zeros((gates.shape[1], rows), np.uint8 if len(gates) <= 8 else np.uint16)
    for gate in gates[::-1]:
        patterns += patterns
        patterns += unpacked(~passing.take(gate, axis=0), rows)
    return np.ascontiguousarray(patterns.T)


def _shares(behind: Array, ahead: Array, values: Array, players: int) -> Array:
    """From the background's patterns and the explained rows'. Shape (explained rows, players)."""
    if players <= MOST_PLAYERS_FOR_ALL_PATTERNS:
        needed = barred = np.arange(2**players)
        gains, losses = _all_weights(players)
    else:
        needed, behind = np.unique(behind, return_inverse=True)
        barred, ahead = np.unique(ahead, return_inverse=True)
        gains, losses = _weights(needed, barred, players)

    leaves = len(values)

    def places(patterns: Array) -> Array:
        grid: Array = patterns * np.int32(leaves) + np.arange(leaves, dtype=np.int32)
        return grid.ravel()

    counted = places(behind)
    amounts = np.bincount(counted, minlength=len(needed) * leaves).reshape(-1, leaves) * values
    gained = gains @ (amounts[:, :, None] * _bits(needed, players)[:, None]).reshape(
        len(needed), -1
    )
    shares = gained.reshape(len(barred), leaves, players)
    shares -= (losses @ amounts)[:, :, None] * _bits(barred, players)[:, None]

    # Each row looks up its pattern in each leaf, and adds up: a product with a sparse matrix.
    chosen = counted if ahead is behind else places(ahead)
    starts = np.arange(0, len(chosen) + 1, leaves, dtype=np.int32)
    lookup = csr_array((np.ones(len(chosen)), chosen, starts), (len(ahead), len(barred) * leaves))
    return np.asarray(lookup @ shares.reshape(-1, players))


def _bits(patterns: Array, players: int) -> Array:
    return np.asarray(patterns[:, None] >> np.arange(players) & 1, dtype=float)


@cache
def _all_weights(players: int) -> Array:
    return _weights(np.arange(2**players), np.arange(2**players), players)


def _weights(needed: Array, barred: Array, players: int) -> Array:
    """What a needed player gains and a barred one loses. Shape (2, barred, needed)."""
    rows, columns = np.nonzero(barred[:, None] & needed == 0)
    n, f = np.bitwise_count(needed)[columns], np.bitwise_count(barred)[rows]
    weights, table = np.zeros((2, len(barred), len(needed))), _share_of_orderings(players)
    weights[:, rows, columns] = table[n, f], table[f, n]
    return weights


@cache
def _share_of_orderings(players: int) -> Array:
    """(a − 1)! b! / (a + b)! at [a, b]."""
    counts = range(players + 1)
    return np.array([[1 / (a * comb(a + b, a)) if a else 0 for b in counts] for a in counts])
