"""A question worked by hand: step by step through its graph, with the student's own numbers."""

from collections.abc import Callable
from fractions import Fraction
from random import Random
from typing import NamedTuple

from benchmarks.students.handwriting import in_any_notation, rounded, unevaluated
from iml_tutor.classroom.answer_key import Task
from iml_tutor.core.notation import Number
from iml_tutor.core.steps import Step

WEIGHTS = ("weight", "pair_weight", "kernel", "apart")
"""The kinds of step that are the same in everybody's question."""
BY_MACHINE = ("say",)
"""A least-squares fit's inner numbers, which a student never sees."""
ROUNDINGS = (None, 2, 3, 4)
SHARE_LEFT_UNEVALUATED = 0.15


class Habit(NamedTuple):
    decimals: Callable[[Random, Step], int | None]
    """How many are kept of this step. None keeps it exact."""
    goes_on_unrounded: float = 0
    """How often the next steps take the calculator's number, not the written one."""


HABITS = {
    "exact": Habit(lambda random, step: None),
    "two decimals everywhere": Habit(lambda random, step: 2),
    "three decimals everywhere": Habit(lambda random, step: 3),
    "weights to two decimals": Habit(lambda random, step: 2 if step.kind in WEIGHTS else None),
    "writes two decimals, goes on unrounded": Habit(lambda random, step: 2, 1),
    "any rounding at any step": Habit(lambda random, step: random.choice(ROUNDINGS)),
    "any rounding, at times goes on unrounded": Habit(
        lambda random, step: random.choice(ROUNDINGS), 0.5
    ),
}


class Working:
    """Each step is worked once, so a rounded or wrong value is used throughout."""

    def __init__(self, random: Random, habit: Habit, slips: dict[str, Number] | None = None):
        self._random, self._habit, self._slips = random, habit, slips or {}
        self._values: dict[str, Number] = {}
        self._written: dict[str, tuple[Number, int | None]] = {}

    def value(self, step: Step) -> Number:
        """What the student goes on with."""
        if step.id not in self._values:
            value = self._slips.get(step.id, self._worked_out(step))
            decimals = None if step.kind in BY_MACHINE else self._habit.decimals(self._random, step)
            short = value if decimals is None else rounded(value, decimals)
            self._written[step.id] = (value, None) if short == value else (short, decimals)
            is_unrounded = short == value or self._random.random() < self._habit.goes_on_unrounded
            self._values[step.id] = value if is_unrounded else short
        return self._values[step.id]

    def _worked_out(self, step: Step) -> Number:
        inputs = [self.value(each) for each in step.inputs]
        if not step.rule or inputs == [each.value for each in step.inputs]:
            value = step.value
        else:
            value = step.rule(inputs)
        return float(value) if isinstance(value, float) else Fraction(value)

    def text(self, step: Step) -> str:
        value = self.value(step)
        written, decimals = self._written[step.id]
        is_as_worked_out = step.id not in self._slips and value == self._worked_out(step)
        if is_as_worked_out and self._random.random() < SHARE_LEFT_UNEVALUATED:
            inputs = [self.value(each) for each in step.inputs]
            if formula := unevaluated(self._random, step, inputs):
                return formula
        return in_any_notation(self._random, written, decimals)

    def answers(self, task: Task) -> dict[str, str]:
        return {step.id: self.text(step) for step in asked_steps(task)}


def asked_steps(task: Task) -> list[Step]:
    return [task.problem.calculation[step_id] for step_id in task.asked]
