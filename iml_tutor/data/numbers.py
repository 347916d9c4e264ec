"""Columns of numbers, however they are spelt."""

import re
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress

import numpy as np

from iml_tutor.core.errors import TutorError
from iml_tutor.core.notation import Array

UNITS = "$€£¥%"
CELLS_AT_A_GLANCE = 50  # these settle the decimal mark of most columns
_TIDY = str.maketrans("−–", "--", f"{UNITS}'’")
_SPELLINGS = {
    mark: re.compile(
        rf"[+-]?(?:[1-9]\d{{0,2}}(?:(?:[{other}]\d{{3}})+|(?:\s\d{{3}})+)(?:[{mark}]\d*)?"
        rf"|(?:\d+(?:[{mark}]\d*)?|[{mark}]\d+)(?:[eE][+-]?\d+)?)"
    )
    for mark, other in [(".", ","), (",", ".")]
}


class ShownMark(str):
    """A decimal mark that some number shows, as 0.5 does. A plain string is only presumed."""


def _bare(text: str) -> str:
    """Without a currency or a percent sign. Accountants write −5 as (5)."""
    text = re.sub(r"^([+-])\s+", r"\1", text.translate(_TIDY).strip())
    return f"-{text[1:-1].strip()}" if text.startswith("(") and text.endswith(")") else text


def marks_that_fit(text: str) -> str:
    """The decimal marks with which this is a number: both for 12 and for 1,234; none for a word."""
    bare = _bare(text)
    return "".join(mark for mark, spelling in _SPELLINGS.items() if spelling.fullmatch(bare))


def decimal_marks_in(texts: Iterable[str]) -> set[str]:
    return {ShownMark(marks) for marks in set(map(marks_that_fit, texts)) if len(marks) == 1}


def plain_numbers(cells: Array, mark: str) -> Array | None:
    """Most columns of most files, at NumPy's speed. None for those that need `numbers_in`."""
    pointed = cells
    if mark == ",":
        if (np.strings.find(cells, ".") >= 0).any():
            return None
        pointed = np.strings.replace(cells, ",", ".")
    with suppress(ValueError):
        is_empty = cells == ""
        numbers = np.where(is_empty, "nan", pointed).astype(float)
        is_plain = (np.isfinite(numbers) != is_empty) & (np.strings.find(cells, "_") < 0)
        if is_plain.all() and not _could_be_thousands(cells, numbers, mark):
            return numbers
    return None


def numbers_in(texts: Sequence[str], usual_mark: str | None, row_of: Callable[[str], int]) -> Array:
    """`usual_mark` is that of the rest of the table, for a column that could go either way."""
    marks = decimal_marks_in(texts)
    if len(marks) > 1:
        point, comma = (next(t for t in texts if marks_that_fit(t) == mark) for mark in ".,")
        raise TutorError(f"It mixes decimal points and commas: {point}, {comma}. Use one kind.")
    mark, bare = marks.pop() if marks else usual_mark, list(map(_bare, texts))
    thousands = re.compile(r"[.\s]" if mark == "," else r"[,\s]")
    numbers = np.array([float(thousands.sub("", text).replace(",", ".")) for text in bare])
    if mark is None or _could_be_thousands(np.array(bare, np.dtypes.StringDType()), numbers, mark):
        _refuse_any_with(mark or ".,", texts, row_of)
    _refuse_some_percentages(texts, numbers, row_of)
    return numbers


def _could_be_thousands(texts: Array, numbers: Array, mark: str) -> bool:
    """Whether `numbers`, read with this decimal mark, may be misread: 1.100 beside 950."""
    if decimal_marks_in(texts[:CELLS_AT_A_GLANCE].tolist()):
        return False
    places = np.strings.find(texts, mark)
    has_mark = places >= 0
    if not has_mark.any() or (np.strings.str_len(texts) - places != len(".100"))[has_mark].any():
        return False

    sizes = np.abs(numbers)
    marked, largest_whole = sizes[has_mark], np.nanmax(sizes[~has_mark], initial=0)
    if marked.min() < 1 or marked.max() >= 1000:
        return False
    as_thousands = np.round(1000 * marked).astype(int)
    # As a ratio, a number above 32 × 1.1 is nearer to 1100 than to 1.1.
    is_nearer_to_thousands = largest_whole > 32 * marked.min()
    if largest_whole and (as_thousands % 10 == 0).any():
        # No program wrote this: one that keeps the zeros of 1.100 also writes 950.000.
        is_odd = is_nearer_to_thousands or largest_whole >= 100
    else:
        are_round = (as_thousands % 50 == 0).all()  # as rents and wages are, and measurements not
        is_odd = (is_nearer_to_thousands or are_round) and not isinstance(mark, ShownMark)
    return bool(is_odd) and not decimal_marks_in(set(texts[has_mark].tolist()))


def _refuse_any_with(marks: str, texts: Sequence[str], row_of: Callable[[str], int]) -> None:
    if doubtful := next((text for text in texts if re.search(f"[{marks}]", text)), None):
        whole, decimal = (re.sub("[.,]", by, _bare(doubtful)) for by in ("", "."))
        raise TutorError(
            f"In row {row_of(doubtful)}, {doubtful} could mean {whole} or the decimal "
            f"{float(decimal):g}. Save the column without thousands separators, or with four "
            "decimals."
        )


def _refuse_some_percentages(
    texts: Sequence[str], numbers: Array, row_of: Callable[[str], int]
) -> None:
    """Beside 12%, a bare 0.5 may be 50% or 0.5%. Only 0 is the same either way."""
    others = [text for text, number in zip(texts, numbers.tolist(), strict=True) if number]
    signed = next((text for text in texts if "%" in text), None)
    bare = next((text for text in others if "%" not in text), None)
    if signed and bare:
        raise TutorError(
            f"It mixes percentages and plain numbers: {signed} in row {row_of(signed)}, {bare} in "
            f"row {row_of(bare)}. Write all of them with %, or none."
        )
