"""A table as Markdown has it: cells between pipes, and a rule under the header."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice

_RULE = re.compile(r"\|?\s*:?-+:?\s*(?:[|+]\s*:?-+:?\s*)*\|?")
_EMPHASIS = re.compile(r"^(\*\*|`)(.+)\1$")


def is_markdown(lines: Iterable[str]) -> bool:
    """Whether the second line with a pipe is a rule."""
    with_pipes = (line.strip() for line in lines if "|" in line)
    return any(map(_RULE.fullmatch, islice(with_pipes, 1, 2)))


def markdown_rows(lines: Iterable[str]) -> Iterator[list[str]]:
    """The cells of each line but the rule."""
    with_pipes = 0
    for line in map(str.strip, lines):
        with_pipes += "|" in line
        if with_pipes != 2 or "|" not in line:
            yield _cells(line)


def _cells(line: str) -> list[str]:
    cells = re.split(r"(?<!\\)\|", re.sub(r"^\||(?<!\\)\|$", "", line))
    return [_EMPHASIS.sub(r"\2", cell.strip()).replace(r"\|", "|") for cell in cells]
