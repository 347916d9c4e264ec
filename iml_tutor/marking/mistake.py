"""A known mistake is the same calculation with one rule, or its game, swapped."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import TypeAlias

from iml_tutor.core.errors import TutorError
from iml_tutor.core.steps import Calculation, Step


@dataclass(eq=False)
class Mistake:
    name: str
    what: str
    """Finishes the sentence "You get this number if …"."""
    remedy: str
    make: Callable[[], Calculation]
    long_shot: bool = False
    """One of so many variants that it could fit by chance. It must fit all like answers."""
    convention: str = ""
    """Its name as a textbook's way. Then it is a mistake only where a problem states another."""

    @cached_property
    def _steps(self) -> dict[str, Step | None]:
        return {}

    @cached_property
    def _calculation(self) -> Calculation:
        return self.make()

    def step(self, step_id: str) -> Step | None:
        """None where the mistake leads to no such step, or to no number for it."""
        if step_id not in self._steps:
            try:
                self._steps[step_id] = self._calculation[step_id]
            except (TutorError, ZeroDivisionError):
                self._steps[step_id] = None
        return self._steps[step_id]


MistakesOf: TypeAlias = Callable[[Calculation], list[Mistake]]
