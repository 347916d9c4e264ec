"""Columns that name the rows, and others from which a built-in model can learn nothing."""

import re

import numpy as np

from iml_tutor.core.notation import Array
from iml_tutor.data.table import GAP, Column

MOST_CATEGORIES = 100
ROWS_THAT_RULE_OUT_CHANCE = 20
MOSTLY, NEARLY_ALL = 0.7, 0.9  # tickets are shared by families, and a house is sold twice

_ID_WORDS = {
    *("id", "idx", "index", "key", "no", "nr", "num", "number", "code", "serial", "#"),
    *("row", "rownum", "rowname", "rownames", "instant", "ticket", "invoice", "phone", "ssn"),
}
_NO_ID = r".*(paid|acid|valid|lipid|fluid|liquid|solid|humid|grid|covid|oid)|aid|bid|mid"


def _has_an_ids_name(name: str) -> bool:
    """By its last word: customer_id, TicketNo, PID, userid. Or pandas' name for a saved index."""
    words = re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|#", name)
    last = words[-1].casefold() if words else ""
    ends_in_id = last.endswith("id") and not re.fullmatch(_NO_ID, last)
    return last in _ID_WORDS or ends_in_id or bool(re.fullmatch(r"(?i)(unnamed:|column) \d+", name))


def is_row_id(column: Column, codes: Array) -> bool:
    """By its name; or, in a table too long to be a homework's x = 1, 2, 3, by its counting."""
    is_long = len(codes) >= ROWS_THAT_RULE_OUT_CHANCE
    if _has_an_ids_name(column.name) and not column.is_date:
        known = codes[~np.isnan(codes)]
        share = 1 if not is_long else MOSTLY if column.categories else NEARLY_ALL
        are_distinct = len(np.unique(known)) >= share * len(codes)
        return are_distinct and bool((known == known.round()).all())
    counts_up = codes[0] in (0, 1) and bool((np.diff(codes) == 1).all())
    return counts_up and is_long and not column.categories


def are_serial_numbers(name: str, cells: list[str]) -> bool:
    """Such as 31037 beside K/7 900: labels, and not numbers among which a word has strayed."""
    distinct = set(cells) - {""}
    if len(distinct) < min(MOSTLY * len(cells), MOST_CATEGORIES):
        return False
    lettered = [cell for cell in distinct if not cell.isdecimal()]
    prefixed = [cell for cell in lettered if re.fullmatch(r"[A-Z][^ ]*( .*)?\d{3}", cell)]
    has_prefixes = len(prefixed) >= max(3, NEARLY_ALL * len(lettered))
    is_whole = not any(re.fullmatch(r"[-+]?\d*[.,]\d+", cell) for cell in lettered)
    return has_prefixes or (_has_an_ids_name(name) and is_whole)


def why_unlearnable(column: Column, codes: Array) -> str | None:
    """For the built-in models, which have to make something of every feature."""
    is_long = len(codes) >= ROWS_THAT_RULE_OUT_CHANCE
    if column.categories == (GAP,) or np.isnan(codes).all():
        return "empty"
    if is_long and len(column.categories) >= NEARLY_ALL * len(codes):
        return "another word in almost every row"
    if len(column.categories) > MOST_CATEGORIES:
        return f"over {MOST_CATEGORIES} categories"
    if is_long and column.is_date and (np.diff(codes) > 0).all():
        return "a running date"
    return None
