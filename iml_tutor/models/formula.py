"""A model that is a typed formula, calculated in exact fractions."""

import math
import re
from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import Any

import numpy as np

from iml_tutor.core.errors import TutorError
from iml_tutor.core.grammar.arithmetic import TOO_LARGE, fault_in, light
from iml_tutor.core.grammar.spellings import is_usable
from iml_tutor.core.grammar.unreadable import quoted
from iml_tutor.core.notation import Array, Number
from iml_tutor.data.table import Column
from iml_tutor.models.model import Model


def workable(values: Iterable[Number]) -> Array:
    """As they are; but as floats if adding them up would make fractions too long to be of use."""
    numbers, common = list(values), 1
    for denominator in {value.denominator for value in numbers if isinstance(value, Fraction)}:
        if (common := math.lcm(common, denominator)) > TOO_LARGE:
            return np.array([float(value) for value in numbers], dtype=object)
    return np.array(numbers, dtype=object)


def _refuse_unusable_names(text: str, names: Sequence[str]) -> None:
    """A player called 1, or a column called a-b, would be taken for a number or a difference."""
    unquoted = re.sub(r"""(['"]).*?\1""", "", text)
    are_numbered = all(name.isdecimal() for name in names)
    for name in (name for name in names if not is_usable(name)):
        if are_numbered or re.search(rf"(?<![\w.]){re.escape(name)}(?![\w.])", unquoted):
            fault = "is a number" if name.isdecimal() else "cannot be a name"
            raise TutorError(
                f"In a formula, {name!r} {fault}. Name the players or columns, each with "
                "letters and digits and a letter first, such as A, x1 or floor_area."
            )


class Formula(Model):
    def __init__(self, text: str, columns: Sequence[Column] = ()) -> None:
        from iml_tutor.models.formula_reading import FormulaReading  # only formulas wait for lark

        self.text = " ".join(text.split())
        self.columns = tuple(columns)
        _refuse_unusable_names(self.text, [column.name for column in columns])
        reading = FormulaReading(self.text, columns)
        self._calculate, self.used = reading.calculate, reading.used

    def __call__(self, row: Sequence[Any] = ()) -> Number:
        try:
            value = self._calculate([light(cell) for cell in row])
        except ArithmeticError as error:
            columns = [(self.columns[index], row[index]) for index in sorted(self.used)]
            cells = ", ".join(f"{column.name} = {column.text(cell)}" for column, cell in columns)
            raise TutorError(
                f"The formula {quoted(self.text)} {fault_in(error)}{cells and ' at '}{cells}. "
                "Mend it, or guard it as in a/b if b != 0 else 0."
            ) from error
        return value if isinstance(value, float) else Fraction(value)

    def predict(self, rows: Array) -> Array:
        return workable([self(row) for row in rows.tolist()])
