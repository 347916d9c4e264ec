"""What the Python functions return."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import pandas as pd

from iml_tutor.core.steps import Calculation, Detail, Step
from iml_tutor.methods.parts import Views
from iml_tutor.methods.registry import library_check, views_of
from iml_tutor.reference.check import Check
from iml_tutor.render.amounts import KEPT, refuse_long_list, refuse_long_solution
from iml_tutor.render.blocks.opened import opened
from iml_tutor.render.blocks.text import Advice, Facts, Heading
from iml_tutor.render.cells import Block, Room, laid_out, plain_text, printable
from iml_tutor.render.export.as_html import html, stylesheet
from iml_tutor.study import Study

MOST_INPUTS_SHOWN = 1000


@dataclass(frozen=True, repr=False)
class Shown:
    """Text at the prompt, and tables and figures in a notebook."""

    blocks: Sequence[Block]

    def __repr__(self) -> str:
        sections = laid_out(self.blocks, Room(88, 0))
        return "\n".join(printable(plain_text(line)) for _, lines in sections for line in lines)

    def _repr_html_(self) -> str:
        return f'<style>{stylesheet()}</style><div class="iml">{html(self.blocks)}</div>'


@dataclass(frozen=True, repr=False, eq=False)
class Result:
    calculation: Calculation
    values: pd.Series | pd.DataFrame
    study: Study

    @property
    def _views(self) -> Views[Any]:
        return views_of(self.calculation)

    def __getitem__(self, step_id: str) -> Step:
        return self.calculation[step_id]

    def steps(self, detail: Detail = "all") -> list[Step]:
        refuse_long_list(self._views.amount(self.calculation, detail), KEPT)
        return list(self.calculation.steps(detail))

    def check(self) -> Check:
        """Asks scikit-learn or shap for the same numbers."""
        return library_check(self.calculation)

    def open(self, step_id: str) -> Shown:
        """What one number is made from."""
        return Shown(opened(self[step_id], MOST_INPUTS_SHOWN))

    def show(self, detail: Detail | None = None) -> Shown:
        detail = detail or ("all" if self.calculation.hand_sized else "summary")
        refuse_long_solution(self._views.amount(self.calculation, detail), detail, KEPT)
        title, facts = self._views.heading(self.calculation, self.study)
        working = [
            block
            for block in self._views.working(self.calculation, detail)
            if not isinstance(block, Advice)
        ]
        return Shown([Heading(title, top=True), Facts(facts), *working])

    def __repr__(self) -> str:
        return repr(self.show())

    def _repr_html_(self) -> str:
        return self.show()._repr_html_()
