"""What a learner can call up beside a lesson: the glossary, and the method's source."""

import re
from collections.abc import Mapping, Sequence

from iml_tutor.course.sources import source_code
from iml_tutor.render.blocks.prose import Code, inline
from iml_tutor.render.blocks.text import Heading, Paragraph, faint
from iml_tutor.render.cells import Block, Cell, Room, laid_out, plain_text

ONE_LONG_LINE = Room(1000, 20)
LINES_SEARCHED = 30


def glossary(terms: Mapping[str, str], page: Sequence[Block]) -> list[Block]:
    """The terms that stand on this page come first."""
    sections = laid_out(page, ONE_LONG_LINE)
    text = " ".join(plain_text(line) for _, lines in sections for line in lines[:LINES_SEARCHED])
    names = sorted(terms, key=str.casefold)
    here = [name for name in names if re.search(rf"(?i)\b{re.escape(name)}(s|es)?\b", text)]

    def entries(title: str, some: Sequence[str]) -> list[Block]:
        paragraphs = [
            Paragraph(Cell(f"{n}: ", "bold ink"), *inline(terms[n]), indent=2, tight=n != some[-1])
            for n in some
        ]
        return [Heading(title), *paragraphs] if some else []

    return [*entries("On this page", here), *entries("All terms", names)]


def source(topics: Sequence[str]) -> list[Block]:
    if not topics:
        return [Paragraph("This lesson names no code.")]
    blocks: list[Block] = [Paragraph("This is the tutor's own code, read from its files just now.")]
    for path, text in source_code(topics):
        blocks += [Paragraph(faint(path), tight=True), Code(text, "python")]
    return blocks
