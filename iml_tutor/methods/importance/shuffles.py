"""The shuffles of a permutation importance."""

from typing import NamedTuple

import numpy as np

from iml_tutor.core.notation import Array
from iml_tutor.data.groups import Group


def seeded_shuffles(rows: int, repeats: int, seed: int) -> Array:
    """For each repeat, the row that each row takes its value from. Shape (repeats, rows).

    These are the very shuffles of scikit-learn's `permutation_importance(random_state=seed)`,
    which shuffles the column again as it lies, and uses the same shuffles for every column.
    """
    random = np.random.RandomState(np.random.RandomState(seed).randint(2**31, dtype=np.int64))
    order, sources = np.arange(rows), np.arange(rows)
    shuffles = []
    for _ in range(repeats):
        random.shuffle(order)
        sources = sources[order]
        shuffles.append(sources)
    return np.array(shuffles)


class Shuffle(NamedTuple):
    group: Group
    repeat: int  # counted from 1, as in step ids
