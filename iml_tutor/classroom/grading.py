"""Points for one returned problem: one a step, also for a step that carries an earlier error."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any, NamedTuple

from iml_tutor.classroom.answer_key import Task
from iml_tutor.core.errors import TutorError
from iml_tutor.core.steps import Step
from iml_tutor.marking.marks import Mark
from iml_tutor.marking.typed import read_answer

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
            read_answer(entry := typed[step_id][0])
            readable[step_id] = entry
        except TutorError as error:
            notes[step_id] = str(error)
    marked = task.problem.marked(readable).marks if readable else []
    marks = {each.step.id: each for each in marked}
    return [
        GradedStep(calculation[i], marks[i].earns_a_point, _note(marks[i]), marks[i])
        if i in marks
        else GradedStep(calculation[i], False, notes[i])
        for i in task.asked
    ]


def _note(mark: Mark) -> str:
    if mark.withheld:
        return f"no point: {mark.withheld}"
    if mark.verdict == "carried":
        return f"rightly worked from your {mark.follows_from[0]}"
    return "rounded on the way" if mark.is_rounded_early else ""
