"""A problem typed into the app's form, and the steps that the form then asks for."""

from collections.abc import Mapping
from typing import Any

from iml_tutor.core.errors import TutorError, at
from iml_tutor.core.steps import Step, each_once
from iml_tutor.exercises.problem import Problem
from iml_tutor.marking.entries import Entries
from iml_tutor.methods.registry import problem_format

MOST_ANSWER_FIELDS = 120


def entries_from_form(method: str, texts: Mapping[str, str]) -> Entries:
    entries: dict[str, Any] = {"method": method}
    for field in problem_format(method).fields:
        with at(field.label):
            if not (text := texts[field.label].strip()):
                raise TutorError("This is still empty.")
            entries |= field.read(text)
    return entries


def steps_to_ask(problem: Problem) -> list[Step]:
    """The final results first: they are all that many learners want to type."""
    calculation, expected = problem.calculation, problem.format
    steps = each_once(calculation.steps(calculation.usual_detail))
    asked = [step for step in steps if step.kind not in expected.unasked]
    return sorted(asked, key=lambda step: step.kind not in expected.results)[:MOST_ANSWER_FIELDS]
