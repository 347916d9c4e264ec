"""A problem typed into a form, much as it stands on a page, as a problem file's entries."""

import re
from collections.abc import Callable, Iterator, Mapping
from typing import Any, NamedTuple

from iml_tutor.data.markdown import is_markdown, markdown_rows
from iml_tutor.errors import TutorError, at
from iml_tutor.exercises.read_tree import DEEPEST_TREE

Entries = dict[str, Any]


class Field(NamedTuple):
    label: str
    hint: str
    example: str
    read: Callable[[str], Entries]
    lines: int = 1


def _lines(text: str) -> list[str]:
    return [line.strip() for line in text.splitlines() if line.strip()]


def _values(text: str) -> list[str]:
    """Parted by the clearest mark there is, so that 1,5; 2,5 is two numbers."""
    mark = next((mark for mark in (";", ", ", ",") if mark in text), None)
    return [value.strip() for value in text.split(mark) if value.strip()]


def _pairs(parts: list[str], example: str) -> Iterator[tuple[str, str]]:
    for part in parts:
        name, equals, value = part.rpartition("=")
        if not equals:
            raise TutorError(f"{part!r} has no =. Write it like {example}.")
        yield name.strip(), value.strip()


def _once_each(pairs: Iterator[tuple[str, Any]]) -> Entries:
    entries: Entries = {}
    for name, value in pairs:
        if name in entries:
            raise TutorError(f"{name} is given twice. Keep one.")
        entries[name] = value
    return entries


def _worth(text: str) -> Entries:
    if not re.search(r"(?<![=<>!])=(?!=)", text):
        return {"worth": text}
    pairs = _pairs(_lines(text), "A,B = 12")
    return {
        "worth": _once_each((re.sub(r"^v\((.*)\)$", r"\1", key), value) for key, value in pairs)
    }


def _table(text: str) -> Entries:
    lines = _lines(text)
    if is_markdown(lines):
        cells = list(markdown_rows(line for line in lines if "|" in line))
    else:
        mark = next((mark for mark in "\t;|," if mark in lines[0]), None)
        cells = [[cell.strip() for cell in line.strip("|").split(mark)] for line in lines]
    return {"columns": cells[0], "rows": cells[1:]}


def _instance(text: str) -> Entries:
    return {"instance": _once_each(_pairs(re.split(r"[,;]\s*(?=[^,;=]+=)", text), "a = 3"))}


def _grid(text: str) -> Entries:
    pairs = _pairs(_lines(text), "a = 1, 2, 3")
    return {"grid": _once_each((name, _values(values)) for name, values in pairs)}


def _shuffled(text: str) -> Entries:
    shuffles: dict[str, list[list[str]]] = {}
    for name, values in _pairs(_lines(text), "a = 2, 3, 1"):
        shuffles.setdefault(name, []).append(_values(values))
    return {"shuffled": shuffles}


def _tree(text: str) -> Entries:
    """A question is followed by its two branches; yes comes first unless they say otherwise."""
    lines = iter(_lines(text))

    def node(depth: int) -> tuple[str, Entries]:
        line = next(lines, None)
        if line is None or depth > DEEPEST_TREE:
            raise TutorError(f"Each question needs two branches, at most {DEEPEST_TREE} deep.")
        label = re.match(r"(?i)(yes|no)\b:?\s*", line)
        answer, content = (label[1].lower(), line[label.end() :]) if label else ("", line)
        if re.search("[<>=≤≥]", content) and not re.search("(?i)samples?", content):
            (first_answer, first), (_, second) = node(depth + 1), node(depth + 1)
            yes, no = (second, first) if first_answer == "no" else (first, second)
            return answer, {"split": content, "yes": yes, "no": no}
        leaf = re.fullmatch(r"(?i)(\S+?),?(?:\s+\(?(\S+?)(?:\s*samples?)?\)?)?", content)
        if not leaf:
            raise TutorError(
                f"{line!r} is neither a question (X <= 100) nor a leaf (20, 4 samples)."
            )
        return answer, {"value": leaf[1]} | ({"samples": leaf[2]} if leaf[2] else {})

    _, root = node(0)
    if extra := next(lines, None):
        raise TutorError(f"The tree is complete before {extra!r}. Check its branches.")
    return {"tree": root}


def _model(text: str) -> Entries:
    return _tree(text) if re.search(r"(?im)^\s*(yes|no)\b", text) else {"model": text}


_ROWS = "size  floor  garden\n40    1      0\n60    3      0\n80    1      1\n100   2      0"
_PRICED_ROWS = "size  garden  price\n40    0       180\n60    0       210\n80    1       330"
_TABLE = Field("Table", "The names of the columns, then one row a line.", _ROWS, _table, 5)
_MODEL = Field(
    "Model",
    "A formula; or a tree, with its branches marked yes: and no:.",
    "100 + 2*size + size*garden",
    _model,
    2,
)
_EXPLAINED = "The values of the row to explain."

FORMS: dict[str, tuple[str, list[Field]]] = {
    "game": (
        "Game",
        [
            Field("Players", "Their names.", "A, B, C", lambda text: {"players": _values(text)}),
            Field(
                "Worth",
                "A line a coalition; or a formula, with each player 1 or 0.",
                "A = 6\nB = 12\nC = 42\nA,B = 12\nA,C = 42\nB,C = 42\nA,B,C = 42",
                _worth,
                10,
            ),
        ],
    ),
    "shapley": (
        "Shapley",
        [
            _TABLE,
            _MODEL,
            Field("Explain", _EXPLAINED, "size = 90, floor = 2, garden = 1", _instance),
        ],
    ),
    "treeshap": (
        "Tree SHAP",
        [
            Field(
                "Tree",
                "Under a question, its two branches. A leaf: value, samples.",
                "X <= 100\n  yes: Y <= 80\n    yes: 20, 4 samples\n    no: 30, 2 samples\n"
                "  no: X <= 150\n    yes: 45, 3 samples\n    no: 60, 1 sample",
                _tree,
                10,
            ),
            Field("Explain", _EXPLAINED, "X = 130, Y = 65", _instance),
        ],
    ),
    "pdp": (
        "Partial dependence",
        [
            _TABLE,
            _MODEL,
            Field("Force", "A line for each of one or two features.", "size = 40, 80", _grid, 2),
        ],
    ),
    "importance": (
        "Importance",
        [
            _TABLE._replace(example=_PRICED_ROWS, lines=4),
            _MODEL._replace(lines=1, hint="A formula, or a tree."),
            Field("Target", "", "price", lambda text: {"target": text}),
            Field("Loss", "mae, mse or r2.", "mae", lambda text: {"loss": text}),
            Field(
                "Shuffled",
                "A column after a shuffle; one shuffle a line.",
                "size = 80, 40, 60",
                _shuffled,
                2,
            ),
        ],
    ),
}


def entries_from_form(method: str, texts: Mapping[str, str]) -> Entries:
    entries: Entries = {"method": method}
    for field in FORMS[method][1]:
        with at(field.label):
            if not (text := texts[field.label].strip()):
                raise TutorError("This is still empty.")
            entries |= field.read(text)
    return entries
