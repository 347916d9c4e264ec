from decimal import Decimal
from fractions import Fraction

import pytest

from iml_tutor.core.errors import TutorError
from iml_tutor.marking.typed import read_number


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("7/6", "7/6"),
        ("1,5", "3/2"),
        ("0,125", "1/8"),
        ("−2", "-2"),
        ("- 2", "-2"),
        ("+12.5", "25/2"),
        ("25%", "1/4"),
        ("12,5 %", "1/8"),
        ("(45-33.5)/2", "23/4"),
        ("(45 − 33,5) ÷ 2", "23/4"),
        ("-1 1/6", "-7/6"),
        ("1,234.5", "2469/2"),
        ("1.234,5", "2469/2"),
        ("1 500", "1500"),
        ("1,000,000", "1000000"),
        ("1.500", "3/2"),
        ("≈ .5", "1/2"),
        ("1e-2", "1/100"),
        ("1!*1!/3!", "1/6"),
        ("0.1+0.2", "3/10"),
    ],
)
def test_numbers_are_read_as_people_type_them(text, value):
    assert read_number(text).value == Fraction(value)


@pytest.mark.parametrize(
    "entry",
    [
        "twelve",
        "1,500",
        "1/0",
        "1 2",
        "1,2,3",
        "?",
        "nan",
        "1e999",
        "9**9**9",
        "99999!",
        True,
        [1],
        Decimal("inf"),
    ],
)
def test_what_cannot_be_read_is_an_error(entry):
    with pytest.raises(TutorError):
        read_number(entry)


@pytest.mark.parametrize(
    ("text", "true", "passes"),
    [
        ("0.33", "1/3", True),
        ("0.3", "1/3", True),
        ("0.17", "1/6", True),
        ("33%", "1/3", True),
        ("117", "350/3", True),
        ("0.13", "1/8", True),
        ("0.12", "1/8", True),
        ("0", "0", True),
        ("0.30", "1/3", False),
        ("0.34", "1/3", False),
        ("0", "2/5", False),
        ("0.0", "1/25", False),
        ("1", "2/3", False),
        ("4", "9/2", False),
        ("802.5", "795", False),
        ("800", "795", False),
        ("1/3", "33/100", False),
    ],
)
def test_rounding_is_judged_by_the_digits_typed(text, true, passes):
    assert read_number(text).fits(Fraction(true)) is passes
