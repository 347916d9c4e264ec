"""Sums of predictions over changed rows, read off the trees' leaves."""

from collections.abc import Sequence

import numpy as np

from iml_tutor.core.notation import Array
from iml_tutor.data.groups import Group, owners_of
from iml_tutor.models.fast.bitsets import unpacked
from iml_tutor.models.fast.boxes import Boxes, TreeBatch
from iml_tutor.models.fast.conditions import worths_from
from iml_tutor.models.fast.cores import slices

WORDS_AT_ONCE = 2**16  # fits a core's cache
WORDS_SPLIT_AT_ONCE = 2**19  # splitting takes many short steps, so it pays to have more in each


def grid_sums(
    boxes: Boxes, background: Array, columns: Sequence[int], axes: Sequence[Array]
) -> Array:
    """A leaf counts at the points in its box, once for each row inside it on the other columns."""
    others = [column for column in range(background.shape[1]) if column not in columns]
    grid = np.tile(background[0], (max(map(len, axes)), 1))  # values that any encoder accepts
    for column, axis in zip(columns, axes, strict=True):
        grid[: len(axis), column] = axis

    def sums(batch: TreeBatch, rows: Array, passing: Array) -> Array:
        amounts: Array = np.empty(len(batch.values))
        for leaves in slices(len(amounts), WORDS_AT_ONCE // passing.shape[1]):
            inside = _through_all(batch.gates[others, leaves], passing)
            amounts[leaves] = np.bitwise_count(inside) @ np.ones(inside.shape[1])
        amounts *= batch.values

        gates = batch.gates[list(columns)]
        if len(columns) == 1:  # leaves behind the same gate count at the same points
            amounts = np.bincount(gates[0], amounts)
            gates = np.arange(len(amounts))[None]
        counting, points = np.flatnonzero(amounts), batch.passing(grid)
        result = np.zeros([len(axis) for axis in axes])
        for some in slices(len(counting), WORDS_AT_ONCE // len(grid)):
            first, *second = (
                unpacked(points.take(gate[counting[some]], axis=0), len(axis)).astype(float)
                for gate, axis in zip(gates, axes, strict=True)
            )
            weights = amounts[counting[some]]
            result += (first.T * weights) @ second[0] if second else weights @ first
        return result

    return np.asarray(sum(boxes.each(sums, background, range(background.shape[1]))))


def coalition_sums(boxes: Boxes, background: Array, row: Array, groups: Sequence[Group]) -> Array:
    """For a background row and a leaf, a player must be absent if `row` is outside the box on it,
    and present if the background row is. With both outside, the leaf is out of reach."""
    bits = 1 << np.arange(len(groups))

    def sums(batch: TreeBatch, rows: Array, passing: Array) -> Array:
        row_inside = batch.passing(row[None])[:, 0].astype(bool).take(batch.gates)
        absent = bits @ ~row_inside
        must_pass, may_fail = batch.gates * ~row_inside, batch.gates * row_inside
        found = []
        for leaves in slices(len(absent), WORDS_SPLIT_AT_ONCE // passing.shape[1]):
            reaching = _through_all(must_pass[:, leaves], passing)
            leaf, present, counts = _by_failures(reaching, may_fail[:, leaves], passing)
            found.append(
                (present, absent[leaves].take(leaf), batch.values[leaves].take(leaf) * counts)
            )
        present, absent, amounts = map(np.concatenate, zip(*found, strict=True))
        return worths_from(present, absent, amounts, len(groups))

    return np.asarray(sum(boxes.each(sums, background, owners_of(groups))))


def _through_all(gates: Array, passing: Array) -> Array:
    """For each leaf, the rows that pass all of these gates. `gates` has shape (players, leaves)."""
    sets: Array = np.tile(passing[0], (gates.shape[1], 1))
    for gate in gates:
        sets &= passing.take(gate, axis=0)
    return sets


def _by_failures(sets: Array, gates: Array, passing: Array) -> tuple[Array, Array, Array]:
    """Splits each leaf's rows by the gates that they fail: (leaf, failed players, rows) for each.

    A piece is one word of a leaf's bitset. At each player it passes, fails, or falls in two.
    """
    words, places = sets.shape[1], np.flatnonzero(sets != 0)
    room, count = int(np.bitwise_count(sets).sum()), len(places)
    leaf, word, failed = np.empty((3, room), np.int32)
    leaf[:count], word[:count] = np.divmod(places.astype(np.int32), words)
    members = np.empty(room, sets.dtype)
    failed[:count], members[:count] = 0, sets.take(places)

    for player, starts in enumerate(gates * words):
        inside = passing.take(starts.take(leaf[:count]) + word[:count])
        inside &= members[:count]
        all_fail = inside == 0
        failed[:count] |= all_fail * np.int32(1 << player)
        split = np.flatnonzero((inside != members[:count]) & ~all_fail)
        inside, new = inside.take(split), slice(count, count + len(split))
        leaf[new], word[new] = leaf.take(split), word.take(split)
        failed[new], members[new] = failed.take(split) | 1 << player, members.take(split) ^ inside
        members[split], count = inside, new.stop
    return leaf[:count], failed[:count], np.bitwise_count(members[:count])
