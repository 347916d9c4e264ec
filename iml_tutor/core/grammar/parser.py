"""From an answer or a formula to its tree, in which no order of operations is left open."""

from collections.abc import Sequence
from functools import cache
from typing import Any, TypeAlias

from lark import Lark, Token, Tree, UnexpectedToken

from iml_tutor.core.errors import TutorError
from iml_tutor.core.grammar.arithmetic import TAKING_MANY
from iml_tutor.core.grammar.tokens import CLOSING, ENDS_OF_A_VALUE, Tokens
from iml_tutor.core.grammar.unreadable import NotationError, quoted

LONGEST_TEXT = 1000
DEEPEST_TEXT = 100

Node: TypeAlias = Tree[Token] | Token


@cache
def _parser() -> Lark:
    return Lark.open("mathematics.lark", __file__, parser="lalr", start=["answer", "formula"])


def parsed(text: str, names: Sequence[str] | None = None) -> list[Node]:
    """A formula in those names; or, without names, an answer's sums and then its unit."""
    if len(text) > LONGEST_TEXT:
        raise TutorError(f"{quoted(text)} is longer than {LONGEST_TEXT} characters.")
    tokens = Tokens(text, names)
    parser = _parser().parse_interactive("", "answer" if names is None else "formula")
    last = None
    try:
        for token in tokens:
            parser.feed_token(token)
            last = token
        tree = parser.feed_token(Token("$END", ""))
    except UnexpectedToken as error:
        raise _explained(error.token, last, tokens) from error
    return [_settled(child, tokens, 0) for child in tree.children]


def _explained(token: Token, last: Token | None, tokens: Tokens) -> NotationError:
    after_a_value = last is not None and last.type in ENDS_OF_A_VALUE
    if token.type != "$END":
        if token.type == "_COMMA":
            return tokens.fault(token, "Write one number.", is_unfinished=after_a_value)
        if token.type == "_IF":
            return tokens.fault(token, "Write it like 1 if a > 2 else 5.")
        if last is not None and last.type == "PAIRED":
            return tokens.fault(last, r"Put its two parts in braces: \frac{1}{6}.")
        missing = "does not belong here" if after_a_value else "needs a number before it"
        return tokens.fault(token, f"This {missing}.")
    if last is None:
        return NotationError(tokens.text, 0, 0, "A number is missing.", is_unfinished=True)
    if after_a_value and tokens.unclosed:
        bracket = tokens.unclosed[-1]
        reason = f"Close it with {CLOSING.get(bracket, '|')}."
        return tokens.fault(bracket, reason, is_unfinished=True)
    return tokens.fault(last, "Something must follow this.", is_unfinished=True)


def _settled(node: Any, tokens: Tokens, depth: int) -> Node:
    if isinstance(node, Token):
        return node
    if depth > DEEPEST_TEXT:
        raise TutorError(
            f"{quoted(tokens.text)} has over {DEEPEST_TEXT} terms in a row, or is nested as deep."
        )
    node = Tree(str(node.data), [_settled(child, tokens, depth + 1) for child in node.children])
    match node:
        case Tree("side_by_side", [left, right]):
            return _side_by_side(left, right, tokens)
        case Tree("over", [Tree("divided_by", [first, top]), bottom]):  # 1/2 ÷ 1/3
            return Tree("divided_by", [first, Tree("brackets", [Tree("over", [top, bottom])])])
        case Tree("raised" | "factorial", [Tree("bare_call", [Token() as function, _]), *_]):
            raise tokens.fault(function, "Put what it applies to in brackets.")
        case Tree("over", [Tree("bare_call", [Token() as function, _]), _]) if function != "√":
            raise tokens.fault(function, "Put what it applies to in brackets.")
        case Tree("call", [Token("FUNCTION") as name, _, _, *_]) if name not in TAKING_MANY:
            raise tokens.fault(name, "This takes one number.")
    return node  # type: ignore[no-any-return]


def _side_by_side(left: Node, right: Node, tokens: Tokens) -> Node:
    """A product without a sign. After a division or a function, people mean different things."""
    match left, right:
        case Tree("over", [top, bottom]), Tree("factorial") if _holds_factorials(bottom):
            below = Tree("multiply", [_unbracketed(bottom), right])  # 4!/2!2!
            return Tree("over", [top, Tree("brackets", [below])])
        case Tree("over" | "divided_by", [top, bottom]), _ if (
            _ends_in(top, "NUMBER", "factorial")
            and _is(bottom, "NUMBER", "factorial")
            and (_is(right, "brackets") or _first(right).type == "NAME")
        ):
            pass  # 1/3(−6) and 1/2 a, as a calculator has them
        case Tree("over" | "divided_by"), _:
            reason = "Is this above or below the fraction's line? Write × before it, or brackets."
            raise tokens.fault(_first(right), reason)
        case _, _ if _ends_in_an_open_power(left):  # e^-2a
            reason = "Is this part of the power? Write × before it, or brackets."
            raise tokens.fault(_first(right), reason)
        case _, _ if _ends_in(left, "bare_call") and not _is(right, "bare_call", "call"):
            reason = "Does the function apply to this too? Write × before it, or brackets."
            raise tokens.fault(_first(right), reason)
    return Tree("multiply", [left, right])


def _is(node: Node, *kinds: str) -> bool:
    return (node.type if isinstance(node, Token) else node.data) in kinds


def _last_factor(node: Node) -> Node:
    while isinstance(node, Tree) and node.data in ("multiply", "negative"):
        node = node.children[-1]
    return node


def _ends_in(node: Node, *kinds: str) -> bool:
    return _is(_last_factor(node), *kinds)


def _ends_in_an_open_power(node: Node) -> bool:
    """x^2y is x²y to everybody, but not so with a number as the base."""
    match _last_factor(node):
        case Tree("raised", [Token("NUMBER" | "CONSTANT"), power]):
            return not _is(power, "brackets", "SUPERSCRIPT")
    return False


def _holds_factorials(node: Node) -> bool:
    return _ends_in(_unbracketed(node), "factorial")


def _unbracketed(node: Any) -> Node:
    return node.children[0] if _is(node, "brackets") else node  # type: ignore[no-any-return]


def _first(node: Node) -> Token:
    return node if isinstance(node, Token) else _first(node.children[0])


def tokens_in(node: Node, kind: str) -> list[Token]:
    if isinstance(node, Token):
        return [node] if node.type == kind else []
    return [token for child in node.children for token in tokens_in(child, kind)]
