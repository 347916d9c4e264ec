"""A table whose lines are made only when they are looked at, so 5,120 rows open at once."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from rich.cells import cell_len

from iml_tutor.core.notation import counted
from iml_tutor.core.steps import OnDemand
from iml_tutor.render.blocks.text import faint
from iml_tutor.render.cells import Block, Cell, CellOrText, Line, Room, as_line

GAP = 2
ROWS_MEASURED = 24


class Head(NamedTuple):
    title: str
    left: bool = False  # numbers align to the right, words to the left
    optional: bool = False  # left out, last first, when the window is too narrow


class Listing(Block):
    has_header = True

    def __init__(
        self,
        heads: Sequence[Head | str],
        count: int,
        row: Callable[[int], Sequence[CellOrText]],
        when_narrow: str = "",
    ) -> None:
        """`when_narrow` is the note that follows "3 columns" if that many had to be left out."""
        self.heads = [Head(head) if isinstance(head, str) else head for head in heads]
        self.rows = OnDemand(count, lambda index: as_line(row(index)))
        self.when_narrow = when_narrow

    @classmethod
    def of(cls, heads: Sequence[Head | str], rows: Sequence[Sequence[CellOrText]]) -> "Listing":
        return cls(heads, len(rows), rows.__getitem__)

    def lines(self, room: Room) -> Sequence[Line]:
        header = [faint(head.title) for head in self.heads]
        sample = [header, *self.rows[:: max(1, len(self.rows) // ROWS_MEASURED)], *self.rows[-1:]]
        widths = {i: max(cell_len(row[i].text) for row in sample) for i in range(len(header))}
        hidden: list[int] = []
        for index in reversed(range(len(header))):
            too_wide = sum(widths.values()) + GAP * (len(widths) - 1) > room.width
            if too_wide and self.heads[index].optional:
                del widths[index]
                if self.when_narrow and not hidden:
                    widths = dict(sorted({**widths, index: 1}.items()))  # room for a "…"
                hidden.append(index)

        def line(index: int) -> Line:
            if index > len(self.rows):
                return [faint(f"… {counted(len(hidden), 'column')} {self.when_narrow}")]
            cells = list(self.rows[index - 1] if index else header)
            if hidden:
                cells[hidden[0]] = faint("…")
            return self._aligned(cells, widths)

        return OnDemand(1 + len(self.rows) + bool(hidden and self.when_narrow), line)

    def _aligned(self, row: Line, widths: dict[int, int]) -> Line:
        """A cell wider than those measured takes some of the gap; it is never cut."""
        line: Line = []
        written = start = 0
        for index, width in widths.items():
            cell, size = row[index], cell_len(row[index].text)
            place = start if self.heads[index].left else start + width - size
            start += width + GAP
            if size:
                padding = max(place - written, 1 if line else 0)
                line += [Cell(" " * padding), cell]
                written += padding + size
        return line
