"""What each kind of student hands in."""

import json
import math
import re
from contextlib import suppress
from fractions import Fraction
from functools import cache
from random import Random
from typing import NamedTuple

from benchmarks.students.handwriting import in_any_notation, in_decimals, rounded
from benchmarks.students.working import HABITS, WEIGHTS, Working, asked_steps
from iml_tutor.classroom.answer_key import Task, drawn_paper
from iml_tutor.classroom.roster import Student
from iml_tutor.core.errors import TutorError
from iml_tutor.core.notation import Number
from iml_tutor.core.steps import Step

CONSTANTS = (
    *("0", "0.0", "0.00", "0e3", "0 %", "1", "1.0", "1e0", "100 %", "-1", "2", "3", "5", "10"),
    *("0.1e2", "1e1", "10.00", "20", "50", "5e1", "100", "1e2", "0.1e3", "1000", "1e3", "1,000"),
    *("0.5", "0,5", "½", "1/2", "50 %", "≈ 0.5", "1/3", "0.33", "≈ 10", "0.3e4", "2!", "√2"),
)
WRONG_WEIGHTS = [Fraction(1, parts) for parts in (2, 3, 4, 6, 8, 12)]


class Question(NamedTuple):
    topic: str
    level: int
    number: int

    @property
    def task(self) -> Task:
        return _task(*self)


@cache
def _task(topic: str, level: int, number: int) -> Task:
    return drawn_paper(Student(f"s{number}", ""), [topic], level, seed=0).tasks[0]


class HandedIn(NamedTuple):
    answers: dict[str, str]
    how: str
    slipped_at: str | None = None


def honest(random: Random, question: Question) -> HandedIn:
    habit = random.choice(list(HABITS))
    return HandedIn(Working(random, HABITS[habit]).answers(question.task), habit)


def one_slip(random: Random, question: Question) -> HandedIn:
    while True:
        step, habit = random.choice(asked_steps(question.task)), random.choice(list(HABITS))
        slip, value = random.choice(list(_slips(random, step).items()))
        if _shows(step, value):
            with suppress(ZeroDivisionError, ValueError):  # whoever meets these goes back
                answers = Working(random, HABITS[habit], {step.id: value}).answers(question.task)
                return HandedIn(answers, f"{slip} at {step.id}; {habit}", step.id)


def _slips(random: Random, step: Step) -> dict[str, Number]:
    if step.kind in WEIGHTS:
        return {"a wrong weight": random.choice(WRONG_WEIGHTS)}
    digits = list(in_decimals(step.value, 2))
    place = random.choice([place for place, sign in enumerate(digits) if sign.isdigit()])
    digits[place] = random.choice("0123456789")
    return {
        "a wrong digit": Fraction("".join(digits)),
        "a wrong sign": -step.value,
        "off by a few": step.value + random.choice([-5, -3, -2, -1, 1, 2, 3, 5]),
    }


def _shows(step: Step, value: Number) -> bool:
    """It is well beyond what honest rounding does to this step."""
    coarse = Working(Random(0), HABITS["two decimals everywhere"]).value(step)
    return abs(value - step.value) > 0.03 * max(1, abs(step.value)) + 2 * abs(coarse - step.value)


def misreader(random: Random, question: Question) -> HandedIn:
    """Takes one number of the question for another, and solves that problem rightly."""
    text = json.dumps(question.task.entries)
    while True:
        found = random.choice(list(re.finditer(r"\d+", text)))
        number = abs(int(found[0]) + random.choice([-10, -5, -2, -1, 1, 2, 5, 10]))
        entries = json.loads(f"{text[: found.start()]}{number}{text[found.end() :]}")
        misread = Task.model_validate(question.task.model_dump() | {"given": entries})
        with suppress(TutorError):  # such as a row that is no longer in the grid
            answers = Working(random, HABITS["exact"]).answers(misread)
            return HandedIn(answers, f"{number} read for {found[0]}")


def no_work(random: Random, question: Question) -> HandedIn:
    task = question.task
    if random.random() < 0.5:
        return HandedIn(dict.fromkeys(task.asked, random.choice(CONSTANTS)), "one constant")
    numbers = re.findall(r"\d+(?:\.\d+)?", json.dumps(task.entries))
    return HandedIn({box: random.choice(numbers) for box in task.asked}, "the question's numbers")


def a_little_off(random: Random, question: Question) -> HandedIn:
    """Five digits of each answer. One that is 0 cannot be off by a share, and is left blank."""
    answers = {}
    for step in filter(lambda step: step.value, asked_steps(question.task)):
        value = step.value * (1 + random.choice([-1, 1]) * random.uniform(0.0301, 0.0999))
        decimals = max(2, 4 - math.floor(math.log10(abs(value))))
        answers[step.id] = in_decimals(value, decimals)
    return HandedIn(answers, "3 to 10 % off")


def copied_from(random: Random, question: Question, neighbour: Question) -> HandedIn:
    """Box by box, exactly or to two decimals."""
    decimals = random.choice([None, 2])
    values = (step.value for step in asked_steps(neighbour.task))
    texts = (
        in_any_notation(random, rounded(value, decimals) if decimals else value, decimals)
        for value in values
    )
    answers = dict(zip(question.task.asked, texts, strict=False))
    return HandedIn(answers, f"the answers of s{neighbour.number}")


def copier(random: Random, question: Question) -> HandedIn:
    return copied_from(random, question, question._replace(number=question.number + 1))
