"""Numbers as people type them, and whether a typed number is a fair rounding of a true one."""

import math
import re
from collections.abc import Iterable
from decimal import Decimal
from fractions import Fraction
from typing import NamedTuple

from iml_tutor.core.errors import TutorError
from iml_tutor.core.notation import Number
from iml_tutor.models.formula import LONGEST_FORMULA, MOST_DIGITS, Formula

ROUGHEST_WHOLE_NUMBER = Fraction(5, 100)
FLOAT_NOISE = Fraction(1, 10**12)

_DECIMAL = re.compile(r"(?P<number>[+-]?(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d{1,3})?) ?(?P<percent>%)?")
_GROUPED = re.compile(
    r"[+-]?[1-9]\d{0,2}(?P<mark>[,. '])\d{3}(?:(?P=mark)\d{3})*(?P<rest>[.,]\d*)?"
)
_MIXED = re.compile(r"([+-]?)(\d+) (\d+/\d+)")


class Typed(NamedTuple):
    text: str
    value: Number
    slack: Fraction = Fraction(0)
    """Half a unit of the last digit typed. A fraction or a sum is taken as exact."""
    has_decimals: bool = False

    def fits(self, true: Number) -> bool:
        """Right to the digits typed, if those say enough: 0.3 does for 1/3, but 1 not for 2/3."""
        if not math.isfinite(true):
            return False
        size, gap = abs(Fraction(true)), abs(Fraction(self.value) - Fraction(true))
        if isinstance(true, float) or isinstance(self.value, float):
            gap -= FLOAT_NOISE * max(size, Fraction(1))
        is_precise_enough = self.has_decimals or gap <= ROUGHEST_WHOLE_NUMBER * size
        return gap <= 0 or (self.value != 0 and is_precise_enough and gap <= self.slack)

    def points_to(self, value: Number) -> bool:
        """Fits, and with digits enough that this is unlikely to be chance."""
        return self.fits(value) and math.isclose(self.value, value, rel_tol=0.03, abs_tol=1e-12)

    def unrounded(self, candidates: Iterable[Number]) -> "Typed":
        """A typed sum again, with each decimal that rounds one of the candidates made exact."""
        if _DECIMAL.fullmatch(_tidied(self.text)):
            return self
        values = [-value if value < 0 else value for value in candidates]

        def exact(digits: str) -> Number:
            typed = read_number(digits)
            fitting = list(filter(typed.fits, values)) or [typed.value]
            return min(fitting, key=lambda value: abs(float(value - typed.value)))

        return self._replace(value=Formula(_tidied(self.text), read_number=exact)())


def read_number(entry: object) -> Typed:
    """Reads 7/6, 1,5, −2, 25%, 1 1/6, 2!/3! and (45-33.5)/2, and TOML's own numbers."""
    if isinstance(entry, bool) or not isinstance(entry, str | int | Decimal):
        raise TutorError(f"{entry!r} is not a number.")
    if isinstance(entry, int) and abs(entry) < 10**9:
        return Typed(str(entry), Fraction(entry), Fraction(1, 2))
    text = " ".join(str(entry).split())
    if len(text) > LONGEST_FORMULA:
        raise TutorError(f"An entry is longer than {LONGEST_FORMULA} characters.")
    tidy = _tidied(text)
    if match := _DECIMAL.fullmatch(tidy):
        number = Decimal(match["number"])
        if abs(number.adjusted()) >= MOST_DIGITS or len(match["number"]) > MOST_DIGITS:
            raise TutorError(f"{text[:20]} has more than {MOST_DIGITS} digits.")
        unit = Fraction(1, 100) if match["percent"] else 1
        last_digit = Fraction(10) ** int(number.as_tuple().exponent)
        has_decimals = bool(re.search(r"\.\d", tidy))
        return Typed(text, Fraction(number) * unit, last_digit * unit / 2, has_decimals)
    return Typed(text, Formula(tidy)())


def _tidied(text: str) -> str:
    text = text.translate(str.maketrans("−–—’", "---'")).lstrip("=≈~ ")
    text = re.sub(r"^([+-]) ", r"\1", text)
    text = re.sub(r"(?i)(?<=\d) ?(bikes?|rentals?)$", "", text)
    if grouped := _GROUPED.fullmatch(text):
        mark, rest = grouped["mark"], grouped["rest"] or ""
        if mark in " '" or text.count(mark) > 1 or rest:
            text = text.replace(mark, "") if not rest.startswith(mark) else text
    if doubtful := re.search(r"(?<![\d.,])([1-9]\d{0,2}),(\d{3})(?![\d,])", text):
        whole, rest = doubtful.groups()
        raise TutorError(
            f"{doubtful[0]} could mean {whole}{rest} or {whole}.{rest}. Write the one you mean."
        )
    if not re.search("[a-z]{3}", text):  # in min(1,5) the comma parts two numbers
        text = re.sub(r"(?<=\d),(?=\d)", ".", text)
    text = re.sub(r"(?<![\d.])(\d\d?)!(?!=)", lambda n: str(math.factorial(int(n[1]))), text)
    return _MIXED.sub(r"\1(\2+\3)", text) if _MIXED.fullmatch(text) else text


def looks_like_number(text: str) -> bool:
    return bool(re.fullmatch(r"[\s\d.,/%+−–-]+", text) and re.search(r"\d", text))
