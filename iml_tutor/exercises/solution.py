"""A problem's worked solution."""

from iml_tutor.core.steps import Calculation, Detail
from iml_tutor.methods.registry import views_of
from iml_tutor.render.cells import Block
from iml_tutor.render.charts.chart import Chart
from iml_tutor.render.charts.figure import Figure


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
