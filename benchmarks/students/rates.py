"""How each kind of student fares in grading, and how it should."""

from collections.abc import Callable, Iterable, Sequence
from itertools import product
from random import Random
from typing import NamedTuple

from benchmarks.students import kinds
from benchmarks.students.kinds import HandedIn, Question
from benchmarks.students.working import WEIGHTS
from iml_tutor.classroom.grading import GradedStep, graded
from iml_tutor.exercises.topics import LEVELS, TOPICS

Count = tuple[int, int]
"""How many went as they should not, and out of how many."""


def _misgraded(steps: list[GradedStep], paper: HandedIn) -> Count:
    return any(each.point == (each.step.id == paper.slipped_at) for each in steps), 1


def _points(steps: list[GradedStep], paper: HandedIn) -> Count:
    points = [each.point for each in steps if each.step.kind not in WEIGHTS]
    return sum(points), len(points)


def _called_right(steps: list[GradedStep], paper: HandedIn) -> Count:
    return sum(each.mark.verdict == "right" for each in steps if each.mark), len(paper.answers)


class Kind(NamedTuple):
    hands_in: Callable[[Random, Question], HandedIn]
    count: Callable[[list[GradedStep], HandedIn], Count]
    counted: str
    limit: float

    def allows(self, rate: float) -> bool:
        return rate < self.limit or rate == 0


KINDS = {
    "honest": Kind(kinds.honest, _misgraded, "questions that lose a point", 0),
    "one slip": Kind(kinds.one_slip, _misgraded, "questions that do not lose just that", 0.01),
    "no work": Kind(kinds.no_work, _points, "points earned, weights aside", 0.03),
    "a little off": Kind(kinds.a_little_off, _called_right, "answers called right", 0.01),
    "neighbour": Kind(kinds.copier, _points, "points earned, weights aside", 0.10),
}


class Outcome(NamedTuple):
    question: Question
    paper: HandedIn
    steps: list[GradedStep]
    faults: int
    out_of: int

    def __str__(self) -> str:
        topic, level, number = self.question
        lines = (
            f"  {int(each.point)}  {each.step.id} = {self.paper.answers.get(each.step.id, '')}"
            f"  (true: {each.step.value})  {each.note}"
            for each in self.steps
        )
        return "\n".join([f"{topic}, level {level}, s{number}: {self.paper.how}", *lines])


def questions(count: int, topics: Sequence[str] = TOPICS) -> list[Question]:
    """Each topic and level in turn."""
    pairs = list(product(topics, LEVELS))
    return [Question(*pairs[n % len(pairs)], n // len(pairs)) for n in range(count)]


def outcome(name: str, question: Question) -> Outcome:
    paper = KINDS[name].hands_in(Random(f"{name} {question}"), question)
    steps = graded(question.task, paper.answers)
    return Outcome(question, paper, steps, *KINDS[name].count(steps, paper))


def rate(outcomes: Iterable[Outcome]) -> float:
    faults, out_of = zip(*((each.faults, each.out_of) for each in outcomes), strict=True)
    return sum(faults) / sum(out_of)
