from fractions import Fraction

import pytest

from iml_tutor.core.notation import decimals_for, plain, rounded, written, written_in_full


@pytest.mark.parametrize(
    ("value", "decimals", "text"),
    [
        (0.125, 2, "0.13"),
        (-2.5, 0, "-3"),
        (2.675, 2, "2.68"),
        (-0.001, 2, "0.00"),
        (1e-9, 10, "0.0000000010"),
    ],
)
def test_rounding_is_as_at_school(value, decimals, text):
    assert rounded(value, decimals) == text


def test_large_numbers_keep_their_digits():
    assert rounded(1234567890123.45, 2) == "1234567890123.45"


@pytest.mark.parametrize(
    ("values", "decimals"),
    [
        ([2326, 5084], 0),
        ([4519.5, 3647.2], 1),
        ([4519.537, 3647.21], 2),
        ([0.58123, 0.01], 4),
        ([0], 0),
    ],
)
def test_decimals_suit_the_values(values, decimals):
    assert decimals_for(values) == decimals


def test_fractions_stay_exact():
    assert written(Fraction(67, 2), 2) == "33.5"
    assert written(Fraction(1, 2), None) == "1/2"
    assert written_in_full(Fraction(67, 2), 2) == "67/2 = 33.5"
    assert written_in_full(Fraction(7, 6), 2) == "7/6 ≈ 1.1667"


def test_a_whole_number_has_no_point():
    assert [plain(10.0), plain(-0.0), plain(20.2)] == ["10", "0", "20.2"]
