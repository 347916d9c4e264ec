"""The line in which a learner answers. It takes no letters, so a lesson's keys keep working."""

from typing import TYPE_CHECKING

from iml_tutor.tui.status_lines import KeyBar, KeyHint

if TYPE_CHECKING:
    from iml_tutor.course.reader import Asking

CHARACTERS = frozenset("0123456789+-−*×/÷^().,%! ")
LONGEST_ANSWER = 400

CHECK = KeyHint("enter", "Check", "screen.submit")
HINT = KeyHint("h", "Hint", "screen.hint")
WORKING = KeyHint("h", "Working", "screen.hint")
SKIP = KeyHint("→", "Skip", "screen.sideways(1)")
NEXT = KeyHint("→", "Next", "screen.sideways(1)")


class AnswerLine(KeyBar):
    def __init__(self) -> None:
        super().__init__()
        self.add_class("answer-line")
        self.display = False
        self.text = ""
        self._asking: Asking | None = None

    def ask(self, asking: "Asking | None") -> None:
        self._asking, self.display = asking, asking is not None
        self.write(self.text)

    def takes(self, text: str) -> bool:
        """A space turns the page, unless an answer has been begun."""
        return set(text) <= CHARACTERS and bool((self.text + text).strip())

    def write(self, text: str) -> None:
        self.text, asking = text[:LONGEST_ANSWER], self._asking
        if asking is None:
            return
        press = f"Press 1 {'or' if asking.options == 2 else 'to'} {asking.options}."
        if self.text:
            self.show([CHECK, HINT], f"Your answer: {self.text}▏")
        elif asking.is_guess:
            self.show([SKIP if asking.is_open else NEXT], f"{press} A guess is not marked.")
        elif asking.is_open:
            typing = "Your answer: ▏  (type a number, or a sum)"
            self.show([HINT, SKIP], press if asking.options else typing)
        elif asking.options:
            self.show([NEXT], "The other keys tell why their answers are wrong.")
        else:
            self.show([WORKING, NEXT], " ")
