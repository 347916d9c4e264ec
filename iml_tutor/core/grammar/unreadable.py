"""The error for typed mathematics, which points at the place."""

from iml_tutor.core.errors import TutorError

CHARACTERS_QUOTED = 60


def quoted(text: str) -> str:
    return repr(text if len(text) <= CHARACTERS_QUOTED else f"{text[: CHARACTERS_QUOTED - 3]}...")


class NotationError(TutorError):
    """`text[start:end]` is at fault. An unfinished text could become right by typing on."""

    def __init__(
        self, text: str, start: int, end: int, reason: str, *, is_unfinished: bool = False
    ) -> None:
        is_a_part = 0 < end - start < len(text.strip())
        place = f" at {quoted(text[start:end])}" if is_a_part else ""
        super().__init__(f"{quoted(text)} cannot be read{place}. {reason}")
        self.start, self.end, self.reason, self.is_unfinished = start, end, reason, is_unfinished
