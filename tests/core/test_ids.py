import pytest
from hypothesis import given
from hypothesis import strategies as st

from iml_tutor.core.errors import TutorError
from iml_tutor.core.ids import Term, parse_id, step_id

words = st.text('ab ,|()="1{}∅\\', max_size=6)
terms = st.lists(st.builds(Term, words, st.none() | words), max_size=3)


@given(terms, st.none() | terms)
def test_any_names_survive_being_written_and_read(head, tail):
    assert parse_id(step_id("pd", *head, tail=tail)) == ("pd", head, tail)


def test_ids_are_written_as_documented():
    assert step_id("v") == "v()"
    assert step_id("delta", "A", tail=[]) == "delta(A|)"
    assert step_id("ice", "3", tail=[Term("weather", "light rain")]) == "ice(3|weather=light rain)"


def test_spaces_and_capitals_are_forgiven():
    assert parse_id(" Delta ( A | B , C ) ") == parse_id("delta(A|B,C)")


@pytest.mark.parametrize("text", ["", "phi(A", "v(A,,B)", "delta(A|B|C)", "v(" + "a ," * 500])
def test_what_is_no_id_is_refused(text):
    with pytest.raises(TutorError, match="not a step id"):
        parse_id(text)


@pytest.mark.parametrize(
    ("text", "usual"),
    [
        ("v({1,2})", "v(1,2)"),
        ("v(∅)", "v()"),
        (r"v(\{\})", "v()"),
        ("φ₁", "phi(1)"),
        (r"\phi_{A}", "phi(A)"),
        ("Δ(A | {B, C})", "delta(A|B,C)"),
        ("H²(A,B)", "h2(A,B)"),
    ],
)
def test_ids_as_textbooks_write_them(text, usual):
    assert parse_id(text) == parse_id(usual)
