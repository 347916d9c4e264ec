"""One written number: 12.5, 1,5, 1 234.5, 2½, 1 1/6, 1e-3."""

import re
import unicodedata
from decimal import Decimal
from fractions import Fraction
from typing import NamedTuple

MOST_DIGITS = 100

_VULGAR = "[¼-¾⅐-⅞]"
_MIXED = r"(\d+)(?: +(\d+)/(\d+)(?![\d!^]|[.,]\d)| *\\[dt]?frac\{(\d+)\}\{(\d+)\})"
_GROUP_MARKS = r"['’_ ]|\\,"


def numeral_pattern(*, commas: bool) -> str:
    """All that belongs to one number. Whether that makes sense is for `read_numeral` to say."""
    marks = "[.,]" if commas else r"\."
    digits = rf"\d+(?:(?:{marks}|\{{,\}})\d+|(?:{_GROUP_MARKS})\d{{3}}(?!\d))*\.?|\.\d+"
    return rf"{_MIXED}|(?:\d+ ?)?{_VULGAR}|(?:{digits})(?:e[-−+]?\d+)?"


class Numeral(NamedTuple):
    value: Fraction
    decimals: int | None = None
    """The place of its last digit: 2 for 0.25 and for 25e-2. None for a fraction."""


def read_numeral(text: str) -> list[Numeral]:
    """Each number that it could be: 4,800 is 4.8 or 4800. ValueError says why there is none."""
    if len(text) > MOST_DIGITS:
        raise ValueError(f"It has over {MOST_DIGITS} digits.")
    if match := re.fullmatch(rf"(\d*) ?({_VULGAR})", text):
        part = unicodedata.normalize("NFKC", match[2]).replace("⁄", "/")
        return [Numeral(int(match[1] or 0) + Fraction(part))]
    if match := re.fullmatch(_MIXED, text):
        whole, top, bottom = map(int, filter(None, match.groups()))
        if top >= bottom:
            raise ValueError("Put + or × between the number and the fraction.")
        return [Numeral(whole + Fraction(top, bottom))]

    digits, _, exponent = text.lower().replace("{,}", ",").replace("−", "-").partition("e")
    if abs(int(exponent or 0)) >= MOST_DIGITS:
        raise ValueError(f"It has over {MOST_DIGITS} digits.")
    numbers = [Decimal(f"{plain}e{exponent or 0}") for plain in _with_a_point(digits)]
    if not numbers:
        raise ValueError("Write one number, with one decimal mark, as in 1234.5.")
    return [Numeral(Fraction(number), -int(number.as_tuple().exponent)) for number in numbers]


def _with_a_point(digits: str) -> list[str]:
    """Read as a decimal, and read without the marks between its thousands."""
    as_decimal = [digits.replace(",", ".")] if re.fullmatch(r"\d*[.,]?\d*", digits) else []
    grouped = re.fullmatch(
        rf"([1-9]\d{{0,2}}([.,]|{_GROUP_MARKS})\d{{3}}(?:\2\d{{3}})*)(?:(?!\2)[.,](\d*))?", digits
    )
    if not grouped:
        return as_decimal
    return [*as_decimal, f"{grouped[1].replace(grouped[2], '')}.{grouped[3] or ''}"]
