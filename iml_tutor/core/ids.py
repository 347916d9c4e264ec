"""Step ids such as `phi(A)`, `delta(A|B,C)` and `pd(A=10)`: writing them and reading them."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import Any, NamedTuple
from unicodedata import normalize

from iml_tutor.core.errors import TutorError
from iml_tutor.core.grammar.names_parser import parsed_names
from iml_tutor.core.grammar.unreadable import quoted

KINDS_AS_SYMBOLS = {"φ": "phi", "varphi": "phi", "δ": "delta", "ν": "v", "val": "v", "w": "weight"}
MOST_IDS_REMEMBERED = 4096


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


@lru_cache(maxsize=MOST_IDS_REMEMBERED)
def parse_id(text: str) -> Address:
    """Also as textbooks write it: v({1,2}), v(∅), φ₁."""
    tree = parsed_names(text, "step_id")
    if tree is None:
        raise TutorError(
            f"{quoted(text)} is not a step id. Ids look like phi(A), delta(A|B,C) or pd(A=10)."
        )
    if tree.data == "subscripted":
        return Address("phi", [Term(normalize("NFKC", tree.children[1].strip("_{} ")))], None)
    kind, head, _, tail = tree.children
    kind = normalize("NFKC", kind).lstrip("\\").lower()
    return Address(
        KINDS_AS_SYMBOLS.get(kind, kind), _terms(head) if head else [], tail and _terms(tail)
    )


def parse_coalition(text: str) -> list[str]:
    """The players in A,B or {A, B} or v({A,B}); none in ∅."""
    tree = parsed_names(text, "coalition")
    if tree is None:
        raise TutorError(f"{quoted(text)} is not a coalition. Write it like A,B or v({{A,B}}).")
    return [term.name for term in _terms(tree.children[0])]


def _terms(tree: Any) -> list[Term]:
    return [Term(*(word and _unquoted(word) for word in term.children)) for term in tree.children]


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
    if word and word == word.strip() and not re.search(r'[,|()="]|^\\?[{]|^[∅⌀]$', word):
        return word
    return '"' + word.replace('"', '""') + '"'


def _unquoted(word: str) -> str:
    word = word.strip()
    return word[1:-1].replace('""', '"') if word.startswith('"') else word
