"""How much working a calculation has: reckoned from its sizes, before any of it is made."""

from typing import NamedTuple

from iml_tutor.errors import TutorError
from iml_tutor.methods.ale import Ale
from iml_tutor.methods.all_rows import AllRows
from iml_tutor.methods.counterfactual import MOST_FOUND, Counterfactuals
from iml_tutor.methods.dependence import Dependence
from iml_tutor.methods.global_surrogate import GlobalSurrogate
from iml_tutor.methods.importance import Importance
from iml_tutor.methods.interactions import Interactions
from iml_tutor.methods.kernel import KernelShap
from iml_tutor.methods.sampling import SampledShapley
from iml_tutor.methods.shapley import Shapley
from iml_tutor.methods.surrogate import LocalSurrogate
from iml_tutor.steps import Calculation, Detail

CELLS_PER_STEP = 10  # so many cells of a data row take as long to show as one step


class Limit(NamedTuple):
    steps: int
    remedy: str
    """`{}` stands for what makes the working long."""


PRINTED = Limit(
    2_000_000,
    "Use {}; or ask for less with --steps summary, and for one number's working with --open ID.",
)
KEPT = Limit(  # in Python, all that is returned is in memory at once
    500_000,
    'Use {}; or ask for "summary", and for one number\'s working with open(id). '
    "A loop over result.calculation.steps() has no limit.",
)


class Amount(NamedTuple):
    steps: int
    """Leaves out the few that every amount of detail has."""
    less: str
    """What would make them fewer."""
    cells: int = 0
    """Of the data rows that tables show beside the steps."""


def amount_of(calculation: Calculation, detail: Detail) -> Amount:
    is_all, is_any = detail == "all", detail != "none"
    players, fewer_rows = len(calculation.names), "a smaller background"
    match calculation:
        case Importance(table=table, shuffles=shuffles):
            steps = len(table) * (2 * len(shuffles) + 3) * is_all + 2 * len(shuffles) * is_any
            return Amount(steps, "fewer repeats, features or rows", table.codes.size)
        case Dependence(background=table, points=points, with_ice=with_ice):
            steps = len(points) * (1 + len(table) * (is_all or with_ice))
            less = f"{fewer_rows} or grid{', or no ICE curves' * with_ice}"
            return Amount(steps, less, len(points) * table.codes.size)
        case SampledShapley(orderings=orderings):
            return Amount(3 * len(orderings) * players * is_all, "fewer samples")
        case KernelShap(used=used):
            return Amount(len(used) * is_all, "fewer samples")
        case Shapley():
            return Amount((players + 1) * 2**players * is_all, "fewer features, or groups")
        case Interactions(shapley=shapley, pairs=pairs):
            steps, less, _ = amount_of(shapley, detail)
            return Amount(steps + len(pairs) * (1 + 2 ** (players - 2) * is_all), less)
        case AllRows(table=table):
            return Amount(len(table) * players * is_any, "fewer rows")
        case Ale(table=table, edges=edges):
            steps = 3 * len(table) * is_all + len(edges) * (1 + 2 * is_any)
            return Amount(steps, fewer_rows, table.codes.size)
        case LocalSurrogate(samples=table):
            return Amount(3 * len(table) * is_all, "fewer samples", table.codes.size)
        case GlobalSurrogate(table=table):
            return Amount(len(table) * is_all, fewer_rows, table.codes.size)
        case Counterfactuals(most_changes=changes):
            return Amount(4 * MOST_FOUND * changes * is_any, "fewer changes")
    raise TutorError("This kind of calculation has no working to show.")


def refuse_long_list(calculation: Calculation, detail: Detail, limit: Limit) -> None:
    """For the steps one after another, as in JSON."""
    steps, less, _ = amount_of(calculation, detail)
    _refuse_above(limit, steps, less)


def refuse_long_solution(calculation: Calculation, detail: Detail, limit: Limit) -> None:
    """For the worked solution, which folds its long tables away unless all is asked for."""
    if detail == "all":
        steps, less, cells = amount_of(calculation, detail)
        _refuse_above(limit, max(steps, cells // CELLS_PER_STEP), less)


def _refuse_above(limit: Limit, steps: int, less: str) -> None:
    if steps > limit.steps:
        raise TutorError(
            f"That working is about {steps} steps long, and the limit is {limit.steps}. "
            + limit.remedy.format(less)
        )
