"""Reading TOML that somebody typed: a problem file, or a lesson's head and blocks."""

import re
import tomllib
from decimal import Decimal
from pathlib import Path
from typing import Any

from iml_tutor.core.errors import TutorError
from iml_tutor.core.texts import read_text

DEEPEST_NESTING = 50

# What a line that TOML rejects most likely meant, and how to write that.
_REMEDIES = [
    (r"^\s*```", "Delete the lines that begin with ```."),
    (r'=\s*"[^"]*\\[a-z]{2}', r"Put LaTeX in single quotes: '\frac{1}{6} \cdot 12'."),
    (r"[“”‘’„]", 'Use straight quotes, ", in place of curly ones.'),
    (r"""^\s*[^"'=#\s\[][^"'=]*[(,|]""", 'Put a step id or a coalition in quotes: "phi(A)" = 2.'),
    (r"=\s*(#.*)?$", 'Type a value after the =, or "" to leave it blank.'),
    (r"""=\s*[^"'\[{\s]""", 'Put anything but a plain number in quotes: "7/6", "1,5", "2*a".'),
]


def read_entries(path: Path) -> dict[str, Any]:
    return parse_entries(read_text(path))


def parse_entries(text: str) -> dict[str, Any]:
    try:
        # Decimal keeps the digits as typed: 0.30 claims more than 0.3.
        entries = tomllib.loads(text, parse_float=Decimal)
    except (RecursionError, ValueError, ArithmeticError) as error:
        if not isinstance(error, tomllib.TOMLDecodeError):
            raise TutorError("It nests too deeply, or holds far too long a number.") from error
        place = re.search(r"line (\d+)", str(error))
        line = text.split("\n")[int(place[1]) - 1] if place else text.rstrip().rpartition("\n")[2]
        remedies = (remedy for pattern, remedy in _REMEDIES if re.search(pattern, line[:200]))
        remedy = next(remedies, "Check the quotes, commas and brackets there.")
        if re.search("overwrite|twice|Duplicate", str(error)):
            remedy = "The same key stands twice. Keep one."
        raise TutorError(
            f"This is not valid TOML: {error}: {line.strip()[:60]}  {remedy}"
        ) from error
    _refuse_deep_nesting(entries)
    return entries


def _refuse_deep_nesting(entries: dict[str, Any]) -> None:
    """Dotted keys nest without limit, and even quoting such an entry in a complaint would fail."""
    level: list[Any] = [entries]
    for _ in range(DEEPEST_NESTING):
        holders = (each.values() if isinstance(each, dict) else each for each in level)
        level = [each for held in holders for each in held if isinstance(each, dict | list)]
    if level:
        raise TutorError(f"It nests over {DEEPEST_NESTING} deep. Use a smaller tree.")
