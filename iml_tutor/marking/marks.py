"""What marking finds: a verdict for each answer."""

import math
from dataclasses import dataclass
from typing import Literal

from iml_tutor.core.notation import Number
from iml_tutor.core.steps import Step
from iml_tutor.marking.diagnosis import Diagnosis
from iml_tutor.marking.mistake import Mistake
from iml_tutor.marking.typed import Typed

NEAR_MISS = 0.01


@dataclass(frozen=True)
class Mark:
    step: Step
    typed: Typed
    verdict: Literal["right", "wrong", "carried"]
    follows_from: tuple[str, ...] = ()
    """The learner's own wrong values that this one is made from."""
    expected: Number | None = None
    """For a wrong answer: what those values give."""
    diagnosis: Diagnosis | None = None
    unlikely: Diagnosis | None = None
    """Without a diagnosis: mistakes that give this number, but that other answers speak against."""
    is_rounded_early: bool = False
    convention: Mistake | None = None
    """The other convention under which alone it has this verdict."""
    withheld: str = ""
    """Why a carried answer earns no point."""

    @property
    def earns_a_point(self) -> bool:
        return self.verdict != "wrong" and not self.withheld

    @property
    def is_close(self) -> bool:
        digit = 3 * self.typed.slack if self.typed.decimals else 0
        return math.isclose(self.typed.value, self.step.value, rel_tol=NEAR_MISS, abs_tol=digit)


@dataclass(frozen=True)
class Marking:
    marks: list[Mark]

    @property
    def first_wrong(self) -> Mark | None:
        return next((mark for mark in self.marks if mark.verdict == "wrong"), None)

    @property
    def points(self) -> int:
        return sum(mark.earns_a_point for mark in self.marks)
