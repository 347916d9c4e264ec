"""From a tree to a function that calculates it. Nothing that was typed is ever executed."""

from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import Any, TypeAlias

from lark import Token, Tree

from iml_tutor.core.grammar.arithmetic import (
    COMPARISONS,
    CONSTANTS,
    FUNCTIONS,
    OPERATIONS,
    bounded,
    light,
)
from iml_tutor.core.grammar.numerals import Numeral, read_numeral
from iml_tutor.core.grammar.parser import Node
from iml_tutor.core.grammar.unreadable import NotationError
from iml_tutor.core.notation import plain

Calculate: TypeAlias = Callable[[Sequence[Any]], Any]
"""From a row's cells to a number."""


class Evaluation:
    """For a text without names. `reading` picks among what 4,800 can be; None refuses it."""

    def __init__(self, text: str, reading: int | None = None) -> None:
        self.text, self._reading = text, reading

    def numeral(self, token: Token) -> Numeral:
        try:
            readings = read_numeral(token)
        except ValueError as error:
            raise self.fault(token, str(error)) from error
        if self._reading is None and len(readings) > 1 and "," in token:  # 1.125 is a decimal
            either = " or ".join(plain(each.value) for each in reversed(readings))
            raise self.fault(token, f"It could mean {either}. Write the one you mean.")
        return readings[self._reading or 0]

    def fault(self, token: Token, reason: str) -> NotationError:
        return NotationError(self.text, token.start_pos or 0, token.end_pos or 0, reason)

    def compiled(self, node: Node) -> Calculate:
        match node:
            case Token("NUMBER"):
                value: Any = light(self.numeral(node).value)
                return lambda row: value
            case Token("CONSTANT" | "SUPERSCRIPT"):
                value = CONSTANTS[node] if node in CONSTANTS else int(node)
                return lambda row: value
            case Token():
                raise self.fault(node, "A word can only be compared: (sky == 'rain').")
            case Tree("brackets", [inner]):
                return self.compiled(inner)
            case Tree("call" | "bare_call", [Token() as name, *arguments]):
                return self._applied(FUNCTIONS[name], arguments)
            case Tree("comparison", children):
                sides = list(map(self.compiled, children[::2]))
                tests = [COMPARISONS[str(sign)] for sign in children[1::2]]
                return lambda row: all(
                    test(*pair)
                    for test, pair in zip(tests, pairwise(s(row) for s in sides), strict=True)
                )
            case Tree("both" | "either" as word, children):
                conditions, needs = (
                    list(map(self.compiled, children)),
                    all if word == "both" else any,
                )
                return lambda row: needs(condition(row) for condition in conditions)
            case Tree("choice", children):
                yes, condition, no = map(self.compiled, children)
                return lambda row: yes(row) if condition(row) else no(row)
        return self._applied(OPERATIONS[node.data], node.children)

    def _applied(self, operation: Callable[..., Any], arguments: Sequence[Node]) -> Calculate:
        parts = list(map(self.compiled, arguments))
        if len(parts) == 2:  # the usual case, and twice as fast
            first, second = parts
            return lambda row: bounded(operation(first(row), second(row)))
        return lambda row: bounded(operation(*(part(row) for part in parts)))
