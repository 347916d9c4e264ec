"""Any text gives a value or a TutorError, and arithmetic means what it does in Python."""

import math
from contextlib import suppress
from fractions import Fraction

from hypothesis import given, settings
from hypothesis import strategies as st

from iml_tutor.core.errors import TutorError
from iml_tutor.core.ids import parse_id, step_id
from iml_tutor.data.table import Column
from iml_tutor.exercises.problem import read_problem
from iml_tutor.marking.typed import how_read, read_answer
from iml_tutor.models.formula import Formula

PIECES = [
    *"0123456789+-−*/:^()[]{}|,;.!%=<≈ \n√²⁻½x₁abeπ∅φ'$\\٣",
    *("sqrt", "exp(", "log(", "min(", "sigmoid(", r"\frac{", r"\binom{", "}{", "v(", "99", "e9"),
    *(" if ", " else ", " and ", "not ", " bikes", ",000", "10^"),
]
texts = st.lists(st.sampled_from(PIECES), max_size=9).map("".join) | st.text(max_size=8)


@settings(max_examples=600, deadline=None, derandomize=True)
@given(texts)
def test_any_text_gives_a_value_or_a_refusal(text):
    with suppress(TutorError):
        assert all(math.isfinite(typed.value) for typed in read_answer(text))
        assert "\n" not in how_read(text)
    with suppress(TutorError):
        assert math.isfinite(Formula(text, [Column("a"), Column("b")])([2, Fraction(-1, 3)]))
    with suppress(TutorError):
        kind, head, tail = address = parse_id(text)
        assert parse_id(step_id(kind, *head, tail=tail))[1:] == address[1:]
    with suppress(TutorError):
        game = read_problem({"method": "game", "players": ["a", "b"], "worth": text})
        assert math.isfinite(game.calculation["phi(a)"].value)


def joined(inner):
    signs = st.sampled_from([" + ", " - ", "*", " / "])
    return (
        st.tuples(inner, signs, inner).map("".join)
        | inner.map("({})".format)
        | inner.map("-{}".format)
        | inner.map("({})**2".format)
        | st.tuples(inner, inner).map(lambda pair: "max({}, {})".format(*pair))
    )


@settings(max_examples=200, deadline=None, derandomize=True)
@given(st.recursive(st.sampled_from("ab"), joined, max_leaves=8))
def test_the_order_of_operations_is_pythons(text):
    a, b = Fraction(7, 2), Fraction(-13, 5)
    with suppress(ZeroDivisionError):
        expected = eval(text, {"a": a, "b": b})
        assert Formula(text, [Column("a"), Column("b")])([a, b]) == expected
