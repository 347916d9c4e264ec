"""How much working a calculation has: reckoned from its sizes, before any of it is made."""

from typing import NamedTuple

from iml_tutor.core.errors import TutorError
from iml_tutor.core.steps import Detail

CELLS_PER_STEP = 10  # so many cells of a data row take as long to show as one step


class WorkingLimit(NamedTuple):
    steps: int
    remedy: str
    """`{}` stands for what makes the working long."""


PRINTED = WorkingLimit(
    2_000_000,
    "Use {}; or ask for less with --steps summary, and for one number's working with --open ID.",
)
KEPT = WorkingLimit(  # in Python, all that is returned is in memory at once
    500_000,
    'Use {}; or ask for "summary", and for one number\'s working with open(id). '
    "A loop over result.calculation.steps() has no limit.",
)


class WorkingSize(NamedTuple):
    steps: int
    """Leaves out the few that every amount of detail has."""
    less: str
    """What would make them fewer."""
    cells: int = 0
    """Of the data rows that tables show beside the steps."""


def refuse_long_list(size: WorkingSize, limit: WorkingLimit) -> None:
    """For the steps one after another, as in JSON."""
    _refuse_above(limit, size.steps, size.less)


def refuse_long_solution(size: WorkingSize, detail: Detail, limit: WorkingLimit) -> None:
    """For the worked solution, which folds its long tables away unless all is asked for."""
    if detail == "all":
        _refuse_above(limit, max(size.steps, size.cells // CELLS_PER_STEP), size.less)


def _refuse_above(limit: WorkingLimit, steps: int, less: str) -> None:
    if steps > limit.steps:
        raise TutorError(
            f"That working is about {steps} steps long, and the limit is {limit.steps}. "
            + limit.remedy.format(less)
        )
