from fractions import Fraction

import pytest

from iml_tutor.core.errors import TutorError
from iml_tutor.data.table import Column
from iml_tutor.models.formula import Formula

COLUMNS = [Column("a"), Column("b"), Column("sky", ("sun", "rain"))]
ROW = [Fraction(2), Fraction(0), Fraction(1)]


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("0.1 + 0.2 == 0.3", 1),
        ("1/3 + a**-1", Fraction(5, 6)),
        ("-a^2 + a²", 0),
        ("min(a, 1, 5) + max(b, -1) + abs(-3)", 4),
        ("1 < a <= 2", 1),
        ("(a > 1) + (b > 1) - (a > 1)*2", -1),
        ("a and not b", 1),
        ("a / b if b != 0 else 7", 7),
        ("10 * (sky == 'rain') + (sky != 'Rain')", 10),
        ("(a + 7)**0.5", 3),
        ("(a > 1) / 3", Fraction(1, 3)),
    ],
)
def test_formulas_are_exact(text, value):
    result = Formula(text, COLUMNS)(ROW)
    assert (type(result), result) == (Fraction, value)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("__import__('os')", "no function"),
        ("a.real", "cannot hold"),
        ("[a][0]", "cannot hold"),
        ("(lambda: 1)()", "cannot hold"),
        ("'x' * 10**9", "cannot hold"),
        ("1 << 99999999", "cannot hold"),
        ("c + 1", "no name 'c'"),
        ("sky + 1", "holds words"),
        ("sky == 'snow'", "no sky 'snow'"),
        ("2a", "write 2\\*a"),
        ("9**9**9", "over 100 digits"),
        ("10**99 * 10**99", "over 100 digits"),
        ("1e999", "over 100 digits"),
        ("(-a)**0.5", "negative"),
        ("b**-1", "divides by zero at b = 0"),
        ("(" * 400 + "a" + ")" * 400, "cannot be read"),
        ("-" * 200 + "a", "nested"),
        ("a+" * 600 + "a", "longer than"),
    ],
    ids=lambda value: value[:20],
)
def test_a_formula_can_only_calculate(text, message):
    with pytest.raises(TutorError, match=message):
        Formula(text, COLUMNS)(ROW)


def test_a_tiny_power_is_quick():
    assert Formula("0.5**(10**50) + 1.0000001**1000")() == pytest.approx(1.0001)
