"""Filling in problem files: the problem above, its blanks below, and nothing marked."""

from collections.abc import Sequence
from contextlib import suppress

from textual import events, on, work
from textual.app import App, ComposeResult
from textual.widgets import Input

from iml_tutor.display.palette import printable
from iml_tutor.display.problem import givens
from iml_tutor.display.text import Paragraph, faint
from iml_tutor.errors import TutorError, at
from iml_tutor.exercises.filling import Form
from iml_tutor.exercises.typed import read_number
from iml_tutor.tui.lane import Lanes
from iml_tutor.tui.sheet import Sheet
from iml_tutor.tui.verify import AnswersScreen


class FillScreen(AnswersScreen):
    AUTO_FOCUS = "Input"
    button = "Done"

    def __init__(self, lanes: Lanes, form: Form, place: str) -> None:
        super().__init__(lanes, form.problem, form.steps, form.answers)
        self.form, self.heading = form, printable(f"{form.path.name}, {place}. Saved as you type.")
        self.sheet = Sheet(lambda step: None)
        self.sheet.can_focus = self.sheet.shows_choice = False

    def lead(self) -> ComposeResult:
        yield self.sheet

    def on_mount(self) -> None:
        self.sheet.show([*givens(self.problem), Paragraph(faint(self.form.remark.strip()))])

    @on(Input.Changed)
    @work(group="save")
    async def _save(self, message: Input.Changed) -> None:
        self._show(await self.attempt(self.form.save) or {})

    @on(events.DescendantFocus)
    @work(group="save")
    async def _catch_up(self, event: events.DescendantFocus) -> None:
        """This also happens when the window itself is returned to."""
        with suppress(TutorError):  # typing has already said so
            self._show(await self.lanes.quick.run(self.form.save))

    def _show(self, typed_elsewhere: dict[str, str]) -> None:
        for box in self.query(Input):
            if box.name in typed_elsewhere and box.value == self.form.saved[box.name]:
                box.value = typed_elsewhere[box.name]

    @work(exclusive=True)
    async def action_submit(self) -> None:  # type: ignore[override]
        def finish() -> bool:
            self.form.save()
            for step_id, text in self.answers.items():
                with at(step_id):
                    read_number(text.strip() or 0)
            return True

        if await self.attempt(finish):
            self.dismiss(True)


class FillApp(App[None]):
    CSS_PATH = "app.tcss"
    ENABLE_COMMAND_PALETTE = False

    def __init__(self, forms: Sequence[Form]) -> None:
        super().__init__()
        self.forms, self.lanes = forms, Lanes()

    def on_mount(self) -> None:
        self._open(0)

    def _open(self, index: int) -> None:
        """Done goes to the next file, and Escape to the one before."""
        if not 0 <= index < len(self.forms):
            self.exit()
            return
        screen = FillScreen(self.lanes, self.forms[index], f"{index + 1} of {len(self.forms)}")
        self.push_screen(screen, lambda done: self._open(index + (1 if done else -1)))

    def on_unmount(self) -> None:
        self.lanes.close()
