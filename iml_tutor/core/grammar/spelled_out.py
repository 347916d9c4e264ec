"""A tree written out again with every sign, to show how a text was read."""

from lark import Token, Tree

from iml_tutor.core.grammar.evaluation import Evaluation
from iml_tutor.core.grammar.parser import Node
from iml_tutor.core.notation import plain

PATTERNS = {
    "add": "{} + {}",
    "subtract": "{} − {}",
    "multiply": "{} × {}",
    "over": "{}/{}",
    "divided_by": "{} ÷ {}",
    "raised": "{}^{}",
    "negative": "−{}",
    "factorial": "{}!",
    "percent": "{} %",
    "size": "|{}|",
    "brackets": "({})",
}


def spelled_out(node: Node, evaluation: Evaluation) -> str:
    if isinstance(node, Token):
        if node.type != "NUMBER":
            return str(node)
        value, decimals = evaluation.numeral(node)
        return f"({value})" if decimals is None else plain(value)
    parts = [spelled_out(child, evaluation) for child in node.children]
    match node:
        case Tree("call", ["frac", *terms]):
            grouped = (
                f"({p})" if isinstance(t, Tree) else p
                for t, p in zip(terms, parts[1:], strict=True)
            )
            return f"({'/'.join(grouped)})"
        case Tree("call" | "bare_call"):
            return f"{parts[0]}({', '.join(parts[1:])})"
    return PATTERNS[node.data].format(*parts)
