"""Whether an answer to a lesson's question is right, and if not, why."""

import random
from typing import NamedTuple

from iml_tutor.core.errors import TutorError
from iml_tutor.course.lesson import ChoiceQuestion, Guess, NumberQuestion
from iml_tutor.course.results import LessonResults
from iml_tutor.course.sandbox import StepValue
from iml_tutor.marking.typed import read_number
from iml_tutor.marking.verdicts import Mark, mark
from iml_tutor.methods.registry import METHODS, known_mistakes

MOST_TERMS_BY_HAND = 32


class Verdict(NamedTuple):
    right: bool
    reply: str
    why: str = ""
    """The lesson's own words for this answer, if it has any."""
    mark: Mark | None = None

    @property
    def mistake(self) -> str | None:
        diagnosis = self.mark and self.mark.diagnosis
        return diagnosis.mistakes[0].name if diagnosis else None


def options(question: ChoiceQuestion | Guess) -> list[str]:
    """Always in the same order, which does not give the right one away."""
    if isinstance(question, Guess):
        return question.options
    texts = sorted([*question.right, *question.wrong])
    random.Random(question.id).shuffle(texts)
    return texts


def chosen(question: ChoiceQuestion | Guess, number: str) -> str:
    texts = {str(position): text for position, text in enumerate(options(question), 1)}
    if number not in texts:
        raise TutorError(f"Answer with a number from 1 to {len(texts)}.")
    return texts[number]


def judge(question: NumberQuestion | ChoiceQuestion, results: LessonResults, text: str) -> Verdict:
    """Text that cannot be read, a blank included, is an error: neither right nor a wrong try."""
    if isinstance(question, ChoiceQuestion):
        reply = chosen(question, text)
        return Verdict(reply in question.right, reply, (question.right | question.wrong)[reply])
    if not text.strip():
        raise TutorError("Type a number first.")

    typed, key, marked = read_number(text), results.number(question.answer), None
    if isinstance(key, StepValue):
        mistakes = known_mistakes if key.calculation.method in METHODS else lambda statistic: []
        marked = mark(key.calculation, {key.step.id: text}, mistakes).marks[0]
        by_hand = len(key.step.inputs) <= MOST_TERMS_BY_HAND
        right = marked.verdict == "right" or bool(marked.if_rounded)
        right = right or (by_hand and typed.fits(key.step.on_calculator))
    else:
        right = typed.fits(key)
    if right:
        return Verdict(True, typed.text, question.why)
    foreseen = (
        why for wrong, why in question.wrong.items() if typed.points_to(results.number(wrong))
    )
    return Verdict(False, typed.text, next(foreseen, ""), marked)
