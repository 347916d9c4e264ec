"""The tree in a problem."""

from collections.abc import Sequence
from fractions import Fraction

from iml_tutor.core.errors import TutorError, at
from iml_tutor.core.notation import plain
from iml_tutor.data.table import Column
from iml_tutor.marking.entries import as_table, as_text, with_keys
from iml_tutor.marking.typed import read_number
from iml_tutor.models.formula import Formula
from iml_tutor.models.trees import Leaf, Split, WrittenTree

DEEPEST_TREE = 20
MOST_NODES = 255


def read_tree(entry: object, columns: Sequence[Column], *, needs_samples: bool) -> WrittenTree:
    count = 0

    def node(entry: object, place: str) -> Leaf | Split:
        nonlocal count
        count += 1
        if count > MOST_NODES or place.count(".") > DEEPEST_TREE:
            raise TutorError(f"A tree may have up to {MOST_NODES} nodes, {DEEPEST_TREE} deep.")
        with at(place):
            table = as_table(entry, "{ value = 20, samples = 4 }")
            if "value" in map(str.lower, table):
                keys = with_keys(
                    table, ["value", "samples"] if needs_samples else ["value"], ["samples"]
                )
                return Leaf(read_number(keys["value"]).value, _samples(keys.get("samples", 1)))
            keys = with_keys(table, ["split", "yes", "no"], ["samples"])
            test = _question(as_text(keys["split"], "X <= 100"), columns)
        split = Split(test, node(keys["yes"], f"{place}.yes"), node(keys["no"], f"{place}.no"))
        with at(place):
            if needs_samples and "samples" in keys and _samples(keys["samples"]) != split.samples:
                raise TutorError(
                    f"It has {keys['samples']} samples, but its leaves add up to "
                    f"{plain(split.samples)}. Mend one, or give samples at the leaves only."
                )
        return split

    return WrittenTree(node(entry, "tree"))


def _question(text: str, columns: Sequence[Column]) -> Formula:
    test = Formula(text.rstrip("?"), columns)
    if len(test.used) != 1:
        raise TutorError(
            f'A split asks about exactly one feature, as "X <= 100" does, not {text!r}.'
        )
    return test


def _samples(entry: object) -> Fraction:
    samples = Fraction(read_number(entry).value)
    if samples <= 0:
        raise TutorError(f"samples must be above 0, not {entry}.")
    return samples
