import math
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
        ("y = 3a + 0,5·a(b + 1)", 7),
        ("f(a, b) = 2aa − ab²", 8),
        ("1/2 a + ½a", 2),
        ("√(2a) + |b − 3| + a!", 7),
        ("10(sky = ‘rain’) + [a ≥ 2]", 11),
        (r"\hat{y} = \frac{a}{3} \cdot 2^{a}", Fraction(8, 3)),
        ("min(1,5) + max(0,5; a x 2) + min(a,3,4)", 7),
    ],
)
def test_formulas_are_exact(text, value):
    result = Formula(text, COLUMNS)(ROW)
    assert (type(result), result) == (Fraction, value)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("__import__('os')", "no function"),
        ("a.real", "at '.'"),
        ("(lambda: 1)()", "no name 'lambda'"),
        ("'x' * 10**9", "only be compared"),
        ("1 << 99999999", "at '<'"),
        ("a/2b", "above or below"),
        ("sin 2a", "apply to this too"),
        ("e^-2a", "part of the power"),
        ("(a + 1)/(a - 1)(b - 1)", "above or below"),
        ("ln a/2", "in brackets"),
        ("a:b", "for a product"),
        ("a % b", "for a product"),
        ("2x3", "no name 'x3'"),
        ("a2", "no name 'a2'"),
        ("a = 2b", "is a column"),
        ("1,500a", "1500 or 1.5"),
        ("min(0,5a, 3)", "decimal comma"),
        ("log(b)", "logarithm .* at b = 0"),
        ("c + 1", "no name 'c'"),
        ("sky + 1", "holds words"),
        ("sky == 'snow'", "no sky 'snow'"),
        ("9**9**9", "over 100 digits"),
        ("10**99 * 10**99", "over 100 digits"),
        ("1e999", "over 100 digits"),
        ("(-a)**0.5", "negative"),
        ("b**-1", "divides by zero at b = 0"),
        ("(" * 400 + "a" + ")" * 400, "nested"),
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


def test_functions_are_the_usual_ones():
    text = "exp(a) + log(a) + sigmoid(a) + sin(a)cos(a) + e^b + log2(8a)"
    expected = math.exp(2) + math.log(2) + 1 / (1 + math.exp(-2)) + math.sin(4) / 2 + 1 + 4
    assert Formula(text, COLUMNS)(ROW) == pytest.approx(expected)


@pytest.mark.parametrize("name", ["x1", "x_1", "x₁"])
@pytest.mark.parametrize("text", ["3x1x2", "3x₁x₂", "3 x_1 x_{2}", "3·X1·X2"])
def test_a_numbered_column_has_many_spellings(name, text):
    assert Formula(text, [Column(name), Column("x2")])([5, 7]) == 105


def test_the_longest_name_is_meant():
    columns = [Column(name) for name in ("a", "b", "ab", "A", "floor area", "exp")]
    assert Formula("ab + ba + A + floor_area + exp", columns)([2, 3, 100, 1000, 10, 1]) == 1117


def test_a_name_may_be_in_any_script():
    assert Formula("2*तापमान + größe", [Column("तापमान"), Column("größe")])([5, 1]) == 11
