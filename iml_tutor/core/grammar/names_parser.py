"""The part of the grammar that names things: step ids, coalitions and their worths."""

from functools import cache
from typing import TYPE_CHECKING, Any, Literal

if TYPE_CHECKING:
    from lark import Lark


@cache
def _parser(start: str) -> "Lark":
    from lark import Lark  # most commands read no id, and need not wait for it

    return Lark.open("names.lark", __file__, parser="lalr", start=start)


def parsed_names(text: str, start: Literal["step_id", "coalition", "worths"]) -> Any:
    """The tree, or None if the text is no such thing."""
    from lark import UnexpectedInput

    try:
        return _parser(start).parse(text)
    except UnexpectedInput:
        return None
