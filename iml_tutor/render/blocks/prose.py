"""A lesson's Markdown as blocks: paragraphs, lists, quotes, tables and code."""

import re
from collections.abc import Sequence

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode
from pygments.lexers import PythonLexer
from pygments.token import Comment, Keyword, String

from iml_tutor.core.steps import Step
from iml_tutor.render.blocks.listing import Head, Listing
from iml_tutor.render.blocks.text import Heading, Paragraph, faint, number, wrapped
from iml_tutor.render.cells import Block, Cell, Line, Room, plain_text

STEP_LINK = "step:"
_PARSER = MarkdownIt("commonmark", {"html": False}).enable("table")
_INLINE_STYLES = {"strong": "bold", "em": "italic"}
_CODE_STYLES = {Comment: "faint", Keyword: "down", String: "ink"}


class Code(Block):
    def __init__(self, text: str, language: str) -> None:
        tokens = PythonLexer().get_tokens(text) if language == "python" else [(None, text)]
        self.rows: list[Line] = [[]]
        for token, piece in tokens:
            style = next((name for kind, name in _CODE_STYLES.items() if token in kind), "code")
            first, *others = piece.split("\n")
            self.rows[-1].append(Cell(first, style))
            self.rows += [[Cell(other, style)] for other in others]

    def lines(self, room: Room) -> Sequence[Line]:
        return [
            line for row in self.rows[:-1] for line in wrapped([Cell("  "), *row], room.width, 6)
        ]


def prose(markdown: str, steps: Sequence[Step] = ()) -> list[Block]:
    root = SyntaxTreeNode(_PARSER.parse(markdown))
    return [block for node in root.children for block in _blocks(node, steps)]


def inline(markdown: str, steps: Sequence[Step] = (), style: str = "") -> Line:
    """Markdown as one run of text, for a question or a hint."""
    return _inline(SyntaxTreeNode(_PARSER.parseInline(markdown.strip())), steps, style)


def _blocks(node: SyntaxTreeNode, steps: Sequence[Step]) -> list[Block]:
    match node.type:
        case "heading":
            return [Heading(plain_text(_inline(node, steps)))]
        case "fence" | "code_block":
            return [Code(node.content, node.info)]
        case "blockquote":
            return [
                Paragraph("  ", *_inline(part, steps, "ink"), indent=2) for part in node.children
            ]
        case "bullet_list" | "ordered_list":
            return [
                Paragraph(
                    faint(marker := f"{item.info}. " if item.info else "• "),
                    *_inline(item, steps),
                    indent=len(marker),
                    tight=item.children[0].hidden and item is not node.children[-1],
                )
                for item in node.children
            ]
        case "table":
            header, *rows = (row.children for part in node.children for row in part.children)
            heads = [
                Head(plain_text(_inline(cell, steps)), left="right" not in str(cell.attrs))
                for cell in header
            ]
            return [Listing.of(heads, [[_one(_inline(c, steps)) for c in row] for row in rows])]
    return [Paragraph(*_inline(node, steps))]


def _one(line: Line) -> Cell:
    cells = [cell for cell in line if cell.text]
    return cells[0] if len(cells) == 1 else Cell(plain_text(cells))


def _inline(node: SyntaxTreeNode, steps: Sequence[Step], style: str = "") -> Line:
    match node.type:
        case "text":
            return [Cell(re.sub(" (?=°C|%)", "\N{NO-BREAK SPACE}", node.content), style)]
        case "code_inline":
            return [Cell(node.content, f"{style} code")]
        case "softbreak" | "hardbreak":
            return [Cell(" ")]
        case "link":
            position = str(node.attrs["href"]).removeprefix(STEP_LINK)
            if position.isdecimal() and int(position) < len(steps):
                cell = number(steps[int(position)], "bold" if "bold" in style else "")
                before = node.previous_sibling
                in_a_sum = before and before.content.rstrip().endswith(("+", "×", "−"))
                return [cell._replace(text=cell.text.removeprefix("+")) if in_a_sum else cell]
    style = f"{style} {_INLINE_STYLES.get(node.type, '')}"
    return [cell for child in node.children for cell in _inline(child, steps, style)]
