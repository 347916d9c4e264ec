"""Marking a hand calculation: each answer is right, wrong, or carried from an earlier wrong one."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial
from itertools import product
from typing import Any, Literal

from iml_tutor.core.notation import Number, rounded
from iml_tutor.core.steps import Calculation, Step
from iml_tutor.marking.answers import Answer, Reworking, read_answers
from iml_tutor.marking.diagnosis import Diagnosis, Diagnostician
from iml_tutor.marking.mistake import MistakesOf
from iml_tutor.marking.typed import Typed

NEAR_MISS = 0.05
DECIMALS_KEPT_BY_HAND = (2, 3, 4)


@dataclass(frozen=True)
class Mark:
    step: Step
    typed: Typed
    verdict: Literal["right", "wrong", "carried"]
    follows_from: tuple[str, ...] = ()
    """The learner's own rounded or wrong values that lead to this one."""
    expected: Number | None = None
    """For a wrong answer: what the learner's own earlier values give, if that is something else."""
    diagnosis: Diagnosis | None = None
    if_rounded: tuple[str, ...] = ()
    """For a wrong answer: steps, not typed, whose rounding would lead to it."""

    @property
    def is_close(self) -> bool:
        slack = self.typed.slack if self.typed.decimals else 0
        return math.isclose(self.typed.value, self.step.value, rel_tol=NEAR_MISS, abs_tol=slack)


@dataclass(frozen=True)
class Marking:
    marks: list[Mark]

    @property
    def first_wrong(self) -> Mark | None:
        return next((mark for mark in self.marks if mark.verdict == "wrong"), None)


def mark(calculation: Calculation, entries: Mapping[str, Any], mistakes: MistakesOf) -> Marking:
    answers = read_answers(calculation, entries)
    diagnostician = Diagnostician(calculation, answers, mistakes)
    # Only values that differ from the true ones can change what follows.
    roundings: dict[str, Number] = {}
    faulty: dict[str, Number] = {}
    marks = []
    for answer in answers:
        result = _mark(answer, roundings, faulty, diagnostician)
        if answer.typed.value != answer.step.value:
            (roundings if result.verdict == "right" else faulty)[answer.step.id] = (
                answer.typed.value
            )
        marks.append(result)
    return Marking(marks)


def _mark(
    answer: Answer,
    roundings: Mapping[str, Number],
    faulty: Mapping[str, Number],
    diagnostician: Diagnostician,
) -> Mark:
    step, typed = answer
    reworking = partial(Reworking, stages=diagnostician.calculation.stages)
    if typed.fits(step.value):
        return Mark(step, typed, "right")

    # Learners go on from their rounded values, or from the calculator's unrounded ones.
    expected, _ = own = reworking({**roundings, **faulty})(step)
    for value, used in [own, reworking(faulty)(step), reworking(roundings)(step)]:
        if used and typed.fits(value):
            causes = tuple(step_id for step_id in faulty if step_id in used)
            if causes:
                return Mark(step, typed, "carried", causes)
            return Mark(
                step, typed, "right", tuple(step_id for step_id in roundings if step_id in used)
            )

    from_faulty = expected if own[1] & faulty.keys() else None
    wrong = Mark(step, typed, "wrong", (), from_faulty, diagnostician.diagnose(answer))
    if wrong.is_close and not wrong.diagnosis:
        return replace(wrong, if_rounded=_untyped_roundings(answer, diagnostician.calculation))
    return wrong


def _untyped_roundings(answer: Answer, calculation: Calculation) -> tuple[str, ...]:
    """Steps that lead to this answer if they are rounded, as 0.17 for 1/6 might."""
    ingredients = list(_ingredients(answer.step))
    kinds = [{kind} for kind in sorted({each.kind for each in ingredients})]
    kinds.append({*calculation.rounded_together})
    for chosen, decimals in product(kinds, DECIMALS_KEPT_BY_HAND):
        values = {
            p.id: Fraction(rounded(p.value, decimals)) for p in ingredients if p.kind in chosen
        }
        changed = {p.id: values[p.id] for p in ingredients if values.get(p.id, p.value) != p.value}
        if changed and answer.typed.fits(Reworking(changed, calculation.stages)(answer.step)[0]):
            return tuple(changed)
    return ()


def _ingredients(step: Step, depth: int = 3) -> Iterator[Step]:
    """The steps that a learner might have rounded on the way."""
    for each in step.inputs[:32] if depth else ():
        yield each
        yield from _ingredients(each, depth - 1)
