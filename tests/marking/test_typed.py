from decimal import Decimal
from fractions import Fraction
from pathlib import Path

import pytest

from iml_tutor.core.errors import TutorError
from iml_tutor.core.grammar.unreadable import NotationError
from iml_tutor.marking.typed import how_read, read_answer, read_number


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
        ("4!/2!2!", "6"),
        ("1/2 ÷ 1/3", "3/2"),
        ("||-3| - |5||", "2"),
        ("φ(A) = 1/6 ≈ 0.17", "17/100"),
        ("3!=6", "6"),
        ("ca. -€2,50", "-5/2"),
        (r"\boxed{17} Prozent", "17/100"),
        (r"$\binom{4}{2}^{-1}$", "1/6"),
        ("1{,}5", "3/2"),
        ("1,2 × 10³ €", "1200"),
        ("\frac{1}{2} \times 3", "3/2"),  # as TOML hands it over from double quotes
        ("√(9/4)", "3/2"),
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
        "1/3 120",
        "1/3 1/6",
        "2 million",
        "826 fewer rentals",
        "5k",
        "10a",
        "5x - 3",
        "6/2√3",
        r"\sqrt[3]{8}",
        "(1]",
        "3!!",
        "5 Mrd.",
        "3 widgets",
        "0.(3)",
        "0·17",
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
        ("0.00", "1/300", True),
        ("17/2.24", "7.593", True),
        ("0.1e2", "14", False),
        ("0.2", "1/6", False),
        ("1e1", "10.6", False),
        ("1×10", "10.2", False),
        ("0.3/100", "0.004", False),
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


CASES = Path(__file__).with_name("typed.tsv").read_text("utf-8").splitlines()[1:]


@pytest.mark.parametrize(("entry", "values"), [line.split("\t") for line in CASES])
def test_what_learners_typed(entry, values):
    assert {each.value for each in read_answer(entry)} == set(map(Fraction, values.split(" or ")))


@pytest.mark.parametrize(
    ("text", "reading"),
    [
        ("12.5", ""),
        ("12,5", "12.5"),
        ("2½", "5/2 = 2.5"),
        ("4,800", "4800 or 4.8"),
        ("1.167", ""),
        (r"3 \text{ km}", r"3, with the unit \text{ km}"),
        ("1/3(-6)", "1/3 × (−6) = -2"),
        ("4!/2!2!", "4!/(2! × 2!) = 6"),
        ("-826 rentals", "-826, with the unit rentals"),
    ],
)
def test_a_learner_sees_how_an_entry_is_read(text, reading):
    assert how_read(text) == reading


@pytest.mark.parametrize(
    ("text", "place", "is_unfinished"),
    [("1 + 2 3", "3", False), ("2 # 3", "#", False), ("(1+2", "(", True), ("6/sq", "sq", True)],
)
def test_what_cannot_be_read_is_pointed_at(text, place, is_unfinished):
    with pytest.raises(NotationError) as caught:
        read_answer(text)
    error = caught.value
    assert (text[error.start : error.end], error.is_unfinished) == (place, is_unfinished)
