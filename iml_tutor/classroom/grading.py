"""Points for one returned problem: one a step, also for a step that carries an earlier error."""

from collections import Counter
from collections.abc import Mapping
from contextlib import suppress
from typing import Any, NamedTuple

from iml_tutor.classroom.answer_key import Task
from iml_tutor.core.errors import TutorError
from iml_tutor.core.steps import Step
from iml_tutor.marking.typed import read_number
from iml_tutor.marking.verdicts import Mark, mark
from iml_tutor.methods.registry import known_mistakes

BLANK = "left blank"


class GradedStep(NamedTuple):
    step: Step
    point: bool
    note: str
    mark: Mark | None = None

    @property
    def is_illegible(self) -> bool:
        return self.mark is None and self.note != BLANK


def graded(task: Task, answers: Mapping[str, Any]) -> list[GradedStep]:
    """Steps that were not asked count for nothing, or they could make any result "carried"."""
    calculation, typed = task.problem.calculation, dict[str, list[Any]]()
    for key, entry in answers.items():
        with suppress(TutorError):
            if str(entry).strip():
                typed.setdefault(calculation[key].id, []).append(entry)
    notes, readable = dict.fromkeys(task.asked, BLANK), {}
    for step_id in filter(typed.__contains__, task.asked):
        try:
            if len(typed[step_id]) > 1:
                raise TutorError("It is answered twice.")
            read_number(entry := typed[step_id][0])
            readable[step_id] = entry
        except TutorError as error:
            notes[step_id] = str(error)
    marked = mark(calculation, readable, known_mistakes).marks if readable else []
    marks = {each.step.id: each for each in marked}
    return [
        GradedStep(calculation[i], *_credit(marks[i], marks), marks[i])
        if i in marks
        else GradedStep(calculation[i], False, notes[i])
        for i in task.asked
    ]


def _credit(own: Mark, marks: Mapping[str, Mark]) -> tuple[bool, str]:
    if own.verdict == "right":
        return True, ""
    if own.verdict == "wrong":
        return bool(own.if_rounded), "right, but rounded too early" if own.if_rounded else ""
    if _is_trivial(own, [marks[step_id] for step_id in own.follows_from]):
        return False, "follows from earlier values that left nothing to work out"
    return True, f"rightly worked from your {own.follows_from[0]}"


def _is_trivial(own: Mark, sources: list[Mark]) -> bool:
    """Zeros, or one number written everywhere, unless a known mistake gives just those."""
    invented = Counter(source.typed.value for source in sources if not source.diagnosis)
    zeros = sum(source.typed.value == 0 for source in sources)
    is_copied = zeros > 0 and len(own.step.inputs) == 2 and own.step.kind != "phi"
    return (
        own.typed.value == 0
        or is_copied
        or zeros > 1
        or 0 in invented
        or own.typed.value in invented
        or max([0, *invented.values()]) > 1
    )
