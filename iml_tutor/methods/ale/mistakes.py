"""No known mistakes yet."""

from collections.abc import Iterator

from iml_tutor.core.steps import Calculation
from iml_tutor.marking.mistake import Mistake


def mistakes(calculation: Calculation) -> Iterator[Mistake]:
    yield from ()
