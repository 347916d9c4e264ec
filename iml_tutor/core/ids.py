"""Step ids such as `phi(A)`, `delta(A|B,C)` and `pd(A=10)`: writing them and reading them."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from iml_tutor.core.errors import TutorError

_WORD = r'\s*(?:"(?:[^"]|"")*"\s*|[^,|()="\s][^,|()="]*)'
_TERM = rf"({_WORD})(?:=({_WORD}))?"
_TERMS = rf"(?:{_TERM}(?:,{_TERM})*|\s*)"
_ID = re.compile(rf"\s*(?P<kind>\w+)\s*(?:\((?P<head>{_TERMS})(?:\|(?P<tail>{_TERMS}))?\)\s*)?")


class Term(NamedTuple):
    """`A`, or `A=10`."""

    name: str
    value: str | None = None


class Address(NamedTuple):
    """An id taken apart: `kind(head|tail)`. The tail is None where there is no bar."""

    kind: str
    head: list[Term]
    tail: list[Term] | None


def step_id(kind: str, *head: str | Term, tail: Iterable[str | Term] | None = None) -> str:
    after_bar = "" if tail is None else f"|{_joined(tail)}"
    return f"{kind}({_joined(head)}{after_bar})"


@lru_cache(maxsize=4096)
def parse_id(text: str) -> Address:
    match = _ID.fullmatch(text)
    if not match:
        raise TutorError(
            f"{text!r} is not a step id. Ids look like phi(A), delta(A|B,C) or pd(A=10)."
        )
    tail = None if match["tail"] is None else parse_terms(match["tail"])
    return Address(match["kind"].lower(), parse_terms(match["head"] or ""), tail)


def parse_terms(text: str) -> list[Term]:
    return [
        Term(_unquoted(name), _unquoted(value) if value else None)
        for name, value in re.findall(_TERM, text)
    ]


def _joined(terms: Iterable[str | Term]) -> str:
    return ",".join(
        _quoted(term)
        if isinstance(term, str)
        else "=".join(_quoted(word) for word in term if word is not None)
        for term in terms
    )


@lru_cache(maxsize=4096)
def _quoted(word: str) -> str:
    """A name that holds the id's own punctuation goes in quotes, as in a CSV file."""
    if word and word == word.strip() and not re.search(r'[,|()="]', word):
        return word
    return '"' + word.replace('"', '""') + '"'


def _unquoted(word: str) -> str:
    word = word.strip()
    return word[1:-1].replace('""', '"') if word.startswith('"') else word
