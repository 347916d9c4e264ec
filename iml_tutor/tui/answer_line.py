"""The line in which a learner answers: what the question wants, or the answer being typed."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from textual.app import ComposeResult
from textual.containers import Horizontal
from textual.widgets import Label

from iml_tutor.core.errors import TutorError
from iml_tutor.tui.entry_box import EntryBox, Reading
from iml_tutor.tui.status_lines import KeyBar, KeyHint
from iml_tutor.tui.threads import WorkerThreads

if TYPE_CHECKING:
    from iml_tutor.course.reader import Asking

HINT = KeyHint("h", "Hint", "screen.hint")
WORKING = KeyHint("h", "Working", "screen.hint")
SKIP = KeyHint("→", "Skip", "screen.sideways(1)")
NEXT = KeyHint("→", "Next", "screen.sideways(1)")


class AnswerLine(Horizontal):
    """It never takes the focus: keys on their way to two widgets could overtake each other."""

    def __init__(self, threads: WorkerThreads, tell: Callable[[Reading], None]) -> None:
        super().__init__()
        self.display = False
        self.box = EntryBox(threads, tell)
        self.box.can_focus = False
        self._prompt, self._entry = KeyBar(), Horizontal(Label("Your answer: "), self.box)

    def compose(self) -> ComposeResult:
        yield from (self._prompt, self._entry)

    @property
    def text(self) -> str:
        return self.box.value

    def take(self) -> str:
        """Empties the line at once, so that the next key begins the next answer."""
        text = self.text
        self.box.clear()
        return text

    def give_back(self, text: str, error: TutorError) -> None:
        """A refused answer returns, before whatever has been typed since."""
        self.box.value = text + self.text
        self.box.refuse(error)
        self.box.cursor_position = len(self.text)
        if self.text == text and self.box.reading.end:
            self.box.cursor_position = self.box.reading.end

    def ask(self, asking: "Asking | None") -> None:
        self.display = asking is not None
        self._prompt.display, self._entry.display = not self.text, bool(self.text)
        if asking is None:
            return
        press = f"Press 1 {'or' if asking.options == 2 else 'to'} {asking.options}."
        if asking.is_guess:
            self._prompt.show([SKIP if asking.is_open else NEXT], f"{press} A guess is not marked.")
        elif asking.is_open:
            typing = "Your answer: ▏ (a number or a sum; type = before cos or pi)"
            self._prompt.show([HINT, SKIP], press if asking.options else typing)
        elif asking.options:
            self._prompt.show([NEXT], "The other keys tell why their answers are wrong.")
        else:
            self._prompt.show([WORKING, NEXT], " ")
