"""Formulas, calculated in exact fractions.

Python's parser reads the text, but nothing is ever executed: each kind of node that a formula
may hold is turned into a small function here, and every other kind is refused.
"""

import ast
import math
import operator
import re
import warnings
from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from itertools import pairwise
from typing import Any, TypeAlias

import numpy as np

from iml_tutor.core.errors import TutorError, choose, find
from iml_tutor.core.notation import Array, Number
from iml_tutor.data.table import Column
from iml_tutor.models.model import Model

LONGEST_FORMULA = 1000
DEEPEST_FORMULA = 100
MOST_DIGITS = 100

Calculate: TypeAlias = Callable[[Sequence[Any]], Any]

_LIMIT = 10**MOST_DIGITS
_AS_TYPED = str.maketrans(
    {"−": "-", "–": "-", "×": "*", "·": "*", "÷": "/", "^": "**", "²": "**2", "≤": "<=", "≥": ">="}
)
_ALLOWED = "+ - * / **, comparisons, and, or, not, if … else, min, max and abs"


def bounded(value: Any) -> Any:
    """Refuses the huge; a fraction too long to be of use goes on as a float."""
    if not -_LIMIT < value < _LIMIT:
        raise OverflowError
    return float(value) if isinstance(value, Fraction) and value.denominator > _LIMIT else value


def workable(values: Iterable[Number]) -> Array:
    """As they are; but as floats if adding them up would make fractions too long to be of use."""
    numbers, common = list(values), 1
    for denominator in {value.denominator for value in numbers if isinstance(value, Fraction)}:
        if (common := math.lcm(common, denominator)) > _LIMIT:
            return np.array([float(value) for value in numbers], dtype=object)
    return np.array(numbers, dtype=object)


def _divide(top: Any, bottom: Any) -> Any:
    return (top if isinstance(top, float) else Fraction(top)) / bottom


def _power(base: Any, exponent: Any) -> Any:
    rough = math.pow(base, exponent) if base or exponent >= 0 else 1 / base
    if isinstance(base, float) or isinstance(exponent, float):
        return bounded(rough)
    base = Fraction(base)
    digits = abs(exponent) * math.log10(max(abs(base.numerator), base.denominator))
    if exponent.denominator == 1 and digits <= MOST_DIGITS:
        return base ** int(exponent)
    return Fraction(rough) if bounded(rough).is_integer() and rough else rough


_ARITHMETIC: dict[type, Callable[[Any, Any], Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: _divide,
    ast.Pow: _power,
}
_SIGNS: dict[type, Callable[[Any], Any]] = {
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
    ast.Not: operator.not_,
}
_COMPARISONS: dict[type, Callable[[Any, Any], Any]] = {
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
}


def _light(value: Number) -> Number | int:
    """Whole numbers calculate many times faster as ints than as Fractions."""
    return value.numerator if isinstance(value, Fraction) and value.denominator == 1 else value


def _refuse_unusable_names(text: str, names: Sequence[str]) -> None:
    """A player called 1, or a column called a-b, would be taken for a number or a difference."""
    unquoted = re.sub(r"""(['"]).*?\1""", "", text)
    are_numbered = all(name.isdecimal() for name in names)
    for name in (name for name in names if not name.isidentifier()):
        if are_numbered or re.search(rf"(?<![\w.]){re.escape(name)}(?![\w.])", unquoted):
            fault = "is a number" if name.isdecimal() else "cannot be a name"
            raise TutorError(
                f"In a formula, {name!r} {fault}. Name the players or columns, each with one "
                "word that begins with a letter, such as A, x1 or floor_area."
            )


class Formula(Model):
    def __init__(
        self,
        text: str,
        columns: Sequence[Column] = (),
        read_number: Callable[[str], Number] = Fraction,
    ) -> None:
        if len(text) > LONGEST_FORMULA:
            raise TutorError(f"The formula is longer than {LONGEST_FORMULA} characters.")
        self.text = " ".join(text.split())
        self.columns = tuple(columns)
        _refuse_unusable_names(self.text, [column.name for column in columns])
        self.used: set[int] = set()
        self._source = self.text.translate(_AS_TYPED)
        self._read_number = read_number
        try:
            with warnings.catch_warnings(action="ignore"):
                tree = ast.parse(self._source, mode="eval")
        except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
            if not columns:
                raise TutorError(f"{self._short} cannot be read as a number or a sum.") from error
            raise TutorError(
                f"The formula {self._short} cannot be read. Check its brackets, write 2*a for 2a, "
                "and == to compare."
            ) from error
        self._calculate = self._compiled(tree.body, 0)

    @property
    def _short(self) -> str:
        return repr(self.text if len(self.text) <= 60 else f"{self.text[:57]}...")

    def __call__(self, row: Sequence[Any] = ()) -> Number:
        try:
            value = self._calculate([_light(cell) for cell in row])
        except ZeroDivisionError as error:
            raise self._failure(
                "divides by zero", row, "Guard it: a/b if b != 0 else 0."
            ) from error
        except OverflowError as error:
            fault = f"gives a number of over {MOST_DIGITS} digits"
            raise self._failure(fault, row, "Check its powers.") from error
        except ValueError as error:
            fault = "takes a root of a negative number"
            raise self._failure(fault, row, "Check its powers.") from error
        return value if isinstance(value, float) else Fraction(value)

    def predict(self, rows: Array) -> Array:
        return workable([self(row) for row in rows.tolist()])

    def _failure(self, fault: str, row: Sequence[Any], remedy: str) -> TutorError:
        cells = [
            f"{self.columns[c].name} = {self.columns[c].text(row[c])}" for c in sorted(self.used)
        ]
        place = f" at {', '.join(cells)}" if cells else ""
        return TutorError(f"The formula {self._short} {fault}{place}. {remedy}")

    def _column(self, name: str) -> int:
        if not self.columns:
            raise TutorError(f"{self._short} is not a number.")
        index = find(name, [column.name for column in self.columns], "name")
        self.used.add(index)
        return index

    def _compiled(self, node: ast.expr, depth: int) -> Calculate:
        if depth > DEEPEST_FORMULA:
            raise TutorError(f"The formula is nested more than {DEEPEST_FORMULA} deep.")

        def parts(*nodes: ast.expr) -> list[Calculate]:
            return [self._compiled(each, depth + 1) for each in nodes]

        match node:
            case ast.Constant(bool() | int() | float()):
                value = self._literal(node)
                return lambda row: value
            case ast.Compare(
                ast.Name(name), [ast.Eq() | ast.NotEq() as test], [ast.Constant(str(word))]
            ):
                return self._is_category(name, _COMPARISONS[type(test)], word)
            case ast.Name(name):
                return operator.itemgetter(self._numeric(name))
            case ast.BinOp(left, sign, right) if type(sign) in _ARITHMETIC:
                (first, second), combine = parts(left, right), _ARITHMETIC[type(sign)]
                return lambda row: bounded(combine(first(row), second(row)))
            case ast.UnaryOp(sign, operand) if type(sign) in _SIGNS:
                (inner,), apply = parts(operand), _SIGNS[type(sign)]
                return lambda row: apply(inner(row))
            case ast.Compare(left, signs, others) if all(type(s) in _COMPARISONS for s in signs):
                sides, tests = parts(left, *others), [_COMPARISONS[type(s)] for s in signs]
                return lambda row: all(
                    test(*pair)
                    for test, pair in zip(tests, pairwise(s(row) for s in sides), strict=True)
                )
            case ast.BoolOp(word, operands):
                conditions, needs = parts(*operands), all if isinstance(word, ast.And) else any
                return lambda row: needs(condition(row) for condition in conditions)
            case ast.IfExp(test, body, otherwise):
                condition, yes, no = parts(test, body, otherwise)
                return lambda row: yes(row) if condition(row) else no(row)
            case ast.Call(ast.Name(name), [_, *more] as arguments, []):
                function = choose(name, ["min", "max", "abs"], "function")
                values = parts(*arguments)
                if function != "abs":
                    pick = min if function == "min" else max
                    return lambda row: pick(each(row) for each in values)
                if not more:
                    return lambda row: abs(values[0](row))
        piece = ast.get_source_segment(self._source, node)
        raise TutorError(f"A formula cannot hold {piece!r}. It may use {_ALLOWED}.")

    def _literal(self, node: ast.Constant) -> Number | int:
        """From the digits as typed: 0.1 is one tenth, which no float is."""
        assert isinstance(node.value, int | float)
        if not abs(node.value) < _LIMIT:
            raise TutorError(f"The formula holds a number of over {MOST_DIGITS} digits.")
        if isinstance(node.value, int) or node.value == 0:
            return int(node.value)
        return self._read_number(ast.get_source_segment(self._source, node) or "")

    def _numeric(self, name: str) -> int:
        index = self._column(name)
        if categories := self.columns[index].categories:
            raise TutorError(
                f"{name} holds words, so it cannot be calculated with. "
                f"Compare it instead: ({name} == '{categories[0]}')."
            )
        return index

    def _is_category(self, name: str, test: Callable[[Any, Any], Any], word: str) -> Calculate:
        index = self._column(name)
        if not self.columns[index].categories:
            raise TutorError(f"{name} holds numbers, so it is never {word!r}. Drop the quotes.")
        code = int(self.columns[index].code(word))
        return lambda row: test(row[index], code)
