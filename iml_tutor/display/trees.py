"""A tree drawn as an outline, and a coalition's walk through it."""

from collections.abc import Callable, Iterator, Sequence

from iml_tutor.display.cells import Block, Cell, Line, Part, as_line, width_of
from iml_tutor.display.equation import equals_sign, formula, operand
from iml_tutor.display.figure import Figure
from iml_tutor.display.text import faint, number, wrapped
from iml_tutor.methods.tree_shap import TreePathGame
from iml_tutor.models.trees import LEAF, Trees
from iml_tutor.notation import decimals_for, plain, written
from iml_tutor.steps import Step

MOST_NODES_DRAWN = 63


def can_be_drawn(trees: Trees) -> bool:
    return len(trees.roots) == 1 and len(trees.yes) <= MOST_NODES_DRAWN


def _outline(
    trees: Trees,
    words: Callable[[int], Sequence[Part]],
    children: Callable[[int], list[int]],
    *,
    compact: bool = False,
) -> Block:
    """If `compact`, the two leaves of a last question share its line."""

    def rows(node: int, lead: str, stem: str) -> Iterator[Line]:
        line = [faint(lead), *as_line(words(node))]
        below = children(node) if trees.yes[node] != LEAF else []
        answers = {child: "yes: " if child == trees.yes[node] else "no:  " for child in below}
        if compact and all(trees.yes[child] == LEAF for child in below):
            for child in below:
                line += [faint(f"   {answers[child].strip()} "), *as_line(words(child))]
            below = []
        yield line
        for child in below:
            corner, rail = ("└ ", "  ") if child == below[-1] else ("├ ", "│ ")
            yield from rows(child, stem + corner + answers[child], stem + rail + "  ")

    entries = list(rows(0, "", ""))
    return Figure(
        lambda room: [
            part
            for line in entries
            for part in wrapped(line, room.width, min(width_of(line[:1]) + 4, room.width // 2))
        ]
    )


def tree_outline(trees: Trees, *, samples: bool = True, compact: bool = False) -> Block:
    decimals = decimals_for(trees.value[trees.leaves])

    def words(node: int) -> list[Part]:
        if trees.yes[node] == LEAF:
            content = Cell(written(trees.value[node], decimals), "bold")
        else:
            content = Cell(f"{trees.question(node)}?")
        count = plain(trees.samples[node])
        if compact:
            return [content, faint(f" ({count})" if samples else "")]
        count = f"  {count} sample{'s' * (count != '1')}"
        return [faint(f"[{node + 1}] "), content, faint(count if samples else "")]

    return _outline(trees, words, lambda node: [trees.yes[node], trees.no[node]], compact=compact)


def unreduced(step: Step) -> Cell:
    """A share as its two sample counts, 6/10, so that they can be found in the tree."""
    if step.kind != "share":
        return operand(step)
    return Cell("/".join(plain(samples.value) for samples in step.inputs), "number", step)


def walk_outline(game: TreePathGame, coalition: int) -> Block:
    """Only the branches that count for this coalition."""
    trees = game.trees

    def words(node: int) -> list[Part]:
        step = game.walk(node, coalition)
        if trees.yes[node] == LEAF:
            return [faint(f"[{node + 1}] "), number(step)]
        question: list[Part] = [faint(f"[{node + 1}] "), f"{trees.question(node)}?  "]
        if game.is_known(node, coalition):
            return [*question, Cell(game.label(game.asked[node]), "lit"), faint(": follow the row")]
        sum_of_both: list[Part] = [
            *formula(step, unreduced),
            f" {equals_sign(step)} ",
            number(step),
        ]
        return [*question, faint("absent: "), *sum_of_both]

    return _outline(trees, words, lambda node: game.branches(node, coalition))
