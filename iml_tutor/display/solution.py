"""The worked solution of any calculation."""

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from iml_tutor.display import estimates, surrogates
from iml_tutor.display.ale import ale_chart, ale_working
from iml_tutor.display.all_rows import all_rows_working, two_importances
from iml_tutor.display.cells import Block
from iml_tutor.display.chart import Chart
from iml_tutor.display.counterfactuals import changes, counterfactual_working
from iml_tutor.display.dependence import dependence_working, picture
from iml_tutor.display.figure import Figure
from iml_tutor.display.importance import importance_working, loss_and_ranking
from iml_tutor.display.pushes import waterfall
from iml_tutor.display.shapley import shapley_working
from iml_tutor.errors import TutorError
from iml_tutor.methods.ale import Ale
from iml_tutor.methods.all_rows import AllRows
from iml_tutor.methods.counterfactual import Counterfactuals
from iml_tutor.methods.dependence import Dependence
from iml_tutor.methods.global_surrogate import GlobalSurrogate
from iml_tutor.methods.importance import Importance
from iml_tutor.methods.interactions import Interactions
from iml_tutor.methods.kernel import KernelShap
from iml_tutor.methods.sampling import SampledShapley
from iml_tutor.methods.shapley import Shapley
from iml_tutor.methods.surrogate import LocalSurrogate
from iml_tutor.steps import Calculation, Detail


class Views(NamedTuple):
    working: Callable[[Any, Detail], Iterable[Block]]
    result: Callable[[Any], list[Block]]
    """The result alone, for the lab and for lessons."""


VIEWS: dict[type, Views] = {  # a class stands before the one that it is made from
    SampledShapley: Views(estimates.sampling_working, estimates.estimates),
    KernelShap: Views(estimates.kernel_working, estimates.estimates),
    Shapley: Views(shapley_working, lambda shapley: [waterfall(shapley)]),
    Interactions: Views(estimates.interactions_working, estimates.pair_bars),
    AllRows: Views(all_rows_working, lambda rows: [two_importances(rows)]),
    Importance: Views(importance_working, loss_and_ranking),
    Dependence: Views(dependence_working, lambda dependence: [picture(dependence)]),
    Ale: Views(ale_working, lambda ale: [ale_chart(ale)]),
    LocalSurrogate: Views(surrogates.local_working, surrogates.slopes),
    GlobalSurrogate: Views(surrogates.global_working, surrogates.rules),
    Counterfactuals: Views(counterfactual_working, changes),
}


def views_of(calculation: Calculation) -> Views:
    for kind, views in VIEWS.items():
        if isinstance(calculation, kind):
            return views
    raise TutorError("This kind of calculation has no such view.")


def solution(calculation: Calculation, detail: Detail) -> list[Block]:
    return list(views_of(calculation).working(calculation, detail))


def written_solution(calculation: Calculation) -> list[Block]:
    """All of the working, without the pictures of its result."""
    blocks: list[Block] = []
    for block in solution(calculation, "all"):
        if not (isinstance(block, Chart) or (isinstance(block, Figure) and block.plot)):
            blocks.append(block)
        while blocks and blocks[-1] is not block and blocks[-1].binds_to_next:
            blocks.pop()  # the picture's heading and key
    return blocks
