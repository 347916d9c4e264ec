"""Reading a text file that somebody typed."""

import logging
import re
from pathlib import Path

from iml_tutor.core.errors import TutorError

LARGEST_TEXT = 5_000_000


def read_bytes(path: Path, limit: int) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(limit + 1)
    except OSError as error:
        raise TutorError(f"It cannot be opened ({error.strerror}). Check its name.") from error
    if len(data) > limit:
        raise TutorError(f"It is too large. Such a file may be up to {limit // 10**6} MB.")
    return data


def decoded(data: bytes) -> str:
    """From the encodings that Notepad and Excel offer. UTF-16 is known by its byte-order mark."""
    from bs4.dammit import UnicodeDammit

    logging.getLogger("bs4.dammit").setLevel(logging.ERROR)  # it warns even of an empty file
    read = UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"])
    text = read.unicode_markup or ""
    # If none fits, it goes on to what the text declares, to a guess, and to dropping bytes.
    fits = (read.original_encoding or "").startswith(("utf-", "windows-1252"))
    if not fits or (text and read.contains_replacement_characters) or "\0" in text:
        raise TutorError(
            "It is not a text file in UTF-8, UTF-16 or Windows-1252. "
            "Save it as plain text or CSV, in UTF-8."
        )
    return text


def read_text(path: Path) -> str:
    return as_typed(read_bytes(path, LARGEST_TEXT))


def as_typed(data: bytes) -> str:
    return "\n".join(decoded(data).splitlines()).replace("\N{NO-BREAK SPACE}", " ")


def in_natural_order(text: str) -> str:
    """A key to sort by, under which 2 comes before 10."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(20), text.lower())
