"""The ways in which people round a number, and write it down."""

import math
from decimal import Decimal
from fractions import Fraction
from random import Random

from iml_tutor.core.notation import Number
from iml_tutor.core.steps import Step

CALCULATOR_DECIMALS = 8
FRACTION_SIGNS = {"1/2": "½", "1/3": "⅓", "2/3": "⅔", "1/4": "¼", "3/4": "¾", "1/6": "⅙"}
PLAIN_ARITHMETIC = (
    *("{sum}", "({sum}) / {n}", "{0} − {1}", "{0} × {1}", "{0} / {1}", "1 − {0} / {1}"),
    *("{0} − {1} − {2}", "{0} − {1} − {2} + {3}", "|{0} − {1}| / {2}", "{0}! × {1}! / {2}!"),
)


def rounded(value: Number, decimals: int) -> Fraction:
    """A half goes away from zero, as at school."""
    size = Fraction(math.floor(abs(Fraction(value)) * 10**decimals + Fraction(1, 2)), 10**decimals)
    return -size if value < 0 else size


def in_decimals(value: Number, decimals: int = CALCULATOR_DECIMALS) -> str:
    """Without trailing zeros."""
    whole = int(rounded(value, decimals) * 10**decimals)
    return f"{Decimal(whole).scaleb(-decimals).normalize():f}"


def ends_soon(value: Number) -> bool:
    return rounded(value, 4) == value


def plainly(value: Number) -> str:
    return in_decimals(value) if isinstance(value, float) or ends_soon(value) else str(value)


def _as_fraction(value: Fraction) -> list[str]:
    sign, (whole, part) = "-" * (value < 0), divmod(abs(value), 1)
    forms = [str(value), rf"{sign}\frac{{{abs(value.numerator)}}}{{{value.denominator}}}"]
    if whole:
        forms.append(f"{sign}{whole} {part}")
    if str(part) in FRACTION_SIGNS:
        forms.append(f"{sign}{whole or ''}{FRACTION_SIGNS[str(part)]}")
    return forms


def _as_decimal(value: Number, decimals: int | None) -> list[str]:
    digits = in_decimals(value)
    forms = [digits, digits.replace(".", ","), f"≈ {digits}"]
    if decimals:
        forms.append(f"{float(value):.{decimals}f}")
    if abs(value) <= 1:
        return [*forms, f"{in_decimals(100 * value)} %", f"{in_decimals(100 * value)}%"]
    if value % 1 == 0:
        forms.append(f"{int(value):,}")
    return [*forms, f"{digits} rentals"]


def in_any_notation(random: Random, value: Number, decimals: int | None = None) -> str:
    """`decimals` says that the value is rounded, and so is not written as a fraction."""
    forms = _as_decimal(value, decimals) if isinstance(value, float) or ends_soon(value) else []
    if not isinstance(value, float) and value % 1 and not decimals:
        forms += _as_fraction(Fraction(value))
    return random.choice(forms).replace("-", random.choice("-−"))


def unevaluated(random: Random, step: Step, inputs: list[Number]) -> str | None:
    """The step's formula with these numbers put in, if it is plain arithmetic."""
    if not step.rule or step.rule.pattern not in PLAIN_ARITHMETIC or not inputs:
        return None
    parts = [f"({text})" if {"-", "/"} & {*text} else text for text in map(plainly, inputs)]
    text = step.rule.pattern.format(*parts, sum=" + ".join(parts), n=len(parts))
    times = random.choice([" × ", " * ", "·", " x ", *[""] * ("!" in text)])
    return text.replace(" × ", times).replace("−", random.choice("-−"))
