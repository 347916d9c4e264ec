"""A leaf is a box: for each player, a set of rows that the leaf's path lets through.

A changed row lands in a leaf if each player's value, wherever it came from, lies inside the box.
So every question about changed rows becomes ANDs and counts of bitsets, with no predicting.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from itertools import pairwise
from typing import TypeVar

import numpy as np

from iml_tutor.core.notation import Array
from iml_tutor.models.fast.bitsets import packed, words_for
from iml_tutor.models.fast.cores import on_all_cores, slices
from iml_tutor.models.trees import LEAF, Trees, levels_below

R = TypeVar("R")
AnswerSets = Callable[[Array, Array], Array]

NODES_PER_BATCH = 50_000
ROWS_PER_BLOCK = 2048
MOST_BYTES_KEPT = 64 * 2**20


class TreeBatch:
    """Some of the trees: few enough that their bitsets stay small."""

    def __init__(self, trees: Trees, answer_sets: AnswerSets, nodes: slice, owners: Array) -> None:
        self._answer_sets = answer_sets
        self._first, self._count = nodes.start, nodes.stop - nodes.start
        roots = trees.roots[(trees.roots >= nodes.start) & (trees.roots < nodes.stop)]
        levels = levels_below(roots, trees.yes, trees.no)
        self._inner = np.concatenate([np.empty(0, np.intp), *levels])
        self._asked = owners[trees.column[self._inner]]

        # A gate is a branch of a question. Gate 0 lets all rows through. `gates` holds, for each
        # node and player, the last gate on the way down that asked about that player.
        gates = np.zeros((self._count, owners.max() + 1), np.int32)
        self._earlier = np.empty(len(self._inner), np.int32)
        self._bounds = np.cumsum([0, *map(len, levels)])
        for level, (start, end) in zip(levels, pairwise(self._bounds), strict=True):
            asked, above = self._asked[start:end], gates.take(level - self._first, axis=0)
            places = np.arange(len(level)), asked
            self._earlier[start:end] = above[places]
            for side, children in enumerate((trees.yes, trees.no)):
                above[places] = 2 * np.arange(start, end) + 1 + side
                gates[children[level] - self._first] = above

        leaves = np.flatnonzero(trees.yes[nodes] == LEAF)
        self.values: Array = trees.value[nodes][leaves]
        self.gates: Array = np.ascontiguousarray(gates.take(leaves, axis=0).T)
        """Shape (players, leaves)."""

    def passing(self, rows: Array) -> Array:
        """For each gate, the rows that pass it and all earlier gates on the same player."""
        answers_yes = self._answer_sets(self._inner, rows)
        sets = np.empty((2 * len(self._inner) + 1, words_for(len(rows))), np.uint64)
        sets[0] = packed(np.ones(len(rows), bool))
        for start, end in pairwise(self._bounds):
            so_far = sets.take(self._earlier[start:end], axis=0)
            yes = np.bitwise_and(
                so_far, answers_yes[start:end], out=sets[2 * start + 1 : 2 * end + 1 : 2]
            )
            np.bitwise_xor(so_far, yes, out=sets[2 * start + 2 : 2 * end + 2 : 2])
        return sets


class Boxes:
    """A model's leaves. For a small model it keeps the last background's bitsets."""

    def __init__(self, trees: Trees, answer_sets: AnswerSets) -> None:
        self._trees, self._answer_sets = trees, answer_sets
        self._kept: tuple[object, dict[tuple[int, int], tuple[TreeBatch, Array]]] = None, {}

    @cached_property
    def _batches(self) -> list[slice]:
        roots, count = self._trees.roots, len(self._trees.yes)
        starts = roots[
            np.searchsorted(roots, [s.start for s in slices(count, NODES_PER_BATCH)], "right") - 1
        ]
        return [slice(start, end) for start, end in pairwise([*np.unique(starts), count])]

    def each(
        self,
        work: Callable[[TreeBatch, Array, Array], R],
        background: Array,
        owners: Sequence[int],
    ) -> Iterator[R]:
        """Calls `work(part, rows, passing)` for each part of the trees and block of rows."""
        key = tuple(owners), background.tobytes()
        known, kept = self._kept
        if known != key:
            self._kept = _, kept = key, {}
        keep = len(self._trees.yes) * (len(background) / 8 + 4 * len(owners)) <= MOST_BYTES_KEPT

        def job(nodes: slice) -> list[R]:
            batch, results = None, []
            for block in slices(len(background), ROWS_PER_BLOCK):
                rows, place = background[block], (nodes.start, block.start)
                if place in kept:
                    batch, passing = kept[place]
                else:
                    batch = batch or TreeBatch(
                        self._trees, self._answer_sets, nodes, np.array(owners)
                    )
                    passing = batch.passing(rows)
                    if keep:
                        kept[place] = batch, passing
                results.append(work(batch, rows, passing))
            return results

        for results in on_all_cores(job, self._batches, "Reading the trees"):
            yield from results
