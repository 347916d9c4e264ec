"""The same work for every student of a class."""

import warnings
from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

from iml_tutor.core.progress import tracked

T = TypeVar("T")
R = TypeVar("R")

STUDENTS_WORTH_MORE_CORES = 60


def for_each_student(work: Callable[[T], R], jobs: Sequence[T], doing: str) -> Iterator[R]:
    """Exact fractions are Python's work, so a large class takes one process a core."""
    if len(jobs) < STUDENTS_WORTH_MORE_CORES:
        yield from tracked(map(work, jobs), len(jobs), doing)
        return
    from joblib import Parallel, delayed

    results = Parallel(n_jobs=-1, return_as="generator")(map(delayed(work), jobs))
    try:
        yield from tracked(results, len(jobs), doing)
    finally:
        with warnings.catch_warnings(action="ignore"):  # of the jobs that a refusal leaves undone
            results.close()
