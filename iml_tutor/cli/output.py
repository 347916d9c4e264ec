"""Printing a calculation: its working first, then the library's check."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import chain, islice
from typing import TYPE_CHECKING, TypeVar, cast, get_args

from iml_tutor.cli.terminal import print_blocks, progress_shown, write
from iml_tutor.display.amounts import PRINTED, refuse_long_list, refuse_long_solution
from iml_tutor.display.as_json import results_json
from iml_tutor.display.as_markdown import markdown
from iml_tutor.display.cells import Block
from iml_tutor.display.checks import comparison
from iml_tutor.display.text import Facts, Heading
from iml_tutor.display.working import opened
from iml_tutor.errors import choose
from iml_tutor.reference.ask import library_checks
from iml_tutor.reference.check import Check
from iml_tutor.steps import Calculation, Detail

if TYPE_CHECKING:
    from iml_tutor.study import Study

T = TypeVar("T")
MADE_AHEAD = 1000  # blocks, or lines of JSON


class Output:
    def __init__(self, form: str, steps: str | None, step_id: str | None, *, check: bool) -> None:
        self.form = choose(form, ["text", "json", "markdown"], "format")
        self.detail = steps and cast(Detail, choose(steps, get_args(Detail), "amount of steps"))
        self.step_id = step_id
        self.check = check

    def explain(self, study: "Study", calculate: Callable[[], Calculation]) -> int:
        from iml_tutor.display.setting import setting

        with progress_shown():
            calculation = calculate()
        title, facts = setting(calculation, study)
        return self.show(calculation, [Heading(title, top=True), Facts(facts)], facts)

    def show(
        self,
        calculation: Calculation,
        opening: Sequence[Block],
        facts: dict[str, str],
        *,
        exact: bool = False,
        working: Callable[[Detail], Iterable[Block]] | None = None,
    ) -> int:
        """Prints everything, and returns the exit status. `working` replaces the usual solution."""
        from iml_tutor.display.solution import views_of

        detail: Detail = self.detail or ("all" if calculation.hand_sized else "summary")
        if self.step_id is None:
            refuse = refuse_long_list if self.form == "json" else refuse_long_solution
            refuse(calculation, detail, PRINTED)
        with progress_shown():
            step = None if self.step_id is None else calculation[self.step_id]

        if self.form == "json":
            checks = self._checks(calculation)
            with progress_shown():
                pieces = results_json(calculation, step or detail, checks, facts, exact=exact)
                pieces = _begun(pieces)
            while text := "".join(islice(pieces, MADE_AHEAD)):
                write(text)
        else:
            working = working or partial(views_of(calculation).working, calculation)
            with progress_shown():
                blocks = _begun(opened(step) if step else working(detail))
            self.print(chain(opening, blocks))
            checks = self._checks(calculation)
            for check in checks:
                self.print([Heading("Library check"), *comparison(check)])
        return int(any(check.status == "disagrees" for check in checks))

    def _checks(self, calculation: Calculation) -> list[Check]:
        with progress_shown():
            return library_checks(calculation) if self.check else []

    def print(self, blocks: Iterable[Block]) -> None:
        for section in _sections(blocks):
            if self.form == "markdown":
                write(markdown(section))
            else:
                print_blocks(section)


def _begun(items: Iterable[T]) -> Iterator[T]:
    """The first items are made now: the long wait, and any complaint, come before the output."""
    rest = iter(items)
    return chain(list(islice(rest, MADE_AHEAD)), rest)


def _sections(blocks: Iterable[Block]) -> Iterator[list[Block]]:
    """The blocks from one empty line to the next. Only one section is laid out at a time."""
    section: list[Block] = []
    for block in blocks:
        section.append(block)
        if not block.binds_to_next:
            yield section
            section = []
    if section:
        yield section
