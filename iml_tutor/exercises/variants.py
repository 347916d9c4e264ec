"""Practice problems in which every known mistake shows, and shows as itself."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import combinations
from random import Random
from typing import NamedTuple

from iml_tutor.core.errors import TutorError, choose
from iml_tutor.core.notation import Number
from iml_tutor.core.steps import Calculation
from iml_tutor.exercises.problem import Problem, read_problem
from iml_tutor.exercises.topics import LEVELS
from iml_tutor.marking.conventions import OWN_CONVENTION
from iml_tutor.marking.mistake import Mistake
from iml_tutor.methods.registry import PROBLEMS, known_mistakes, practice_topic

MOST_DRAFTS, MOST_DRAFTS_TO_TEMPT = 2000, 200
WITHIN_ROUNDING = 0.1  # rounding on the way moves no result further


class Variant(NamedTuple):
    problem: Problem
    story: str
    asked: list[str]
    """Step ids, in the order of a solution."""
    results: list[str]
    mistakes: list[Mistake]
    """Those that can be made on the way to the results."""


def variant(name: str, level: int, seed: int | str, tempting: str | None = None) -> Variant:
    """The same arguments give the same problem. In it, the mistake `tempting` can be made."""
    topic = practice_topic(name := choose(name, list(PROBLEMS), "topic"))
    if level not in LEVELS:
        raise TutorError(f"The levels run from 1 to {len(LEVELS)}, not {level}.")
    random = Random(f"{name} {level} {seed}")
    for tries in range(MOST_DRAFTS):
        draft = topic.draft(random, level)
        problem, asked = read_problem(draft.entries), [*draft.working, *draft.results]
        if not topic.suits_hand_arithmetic(calculation := problem.calculation):
            continue
        mistakes = [each for each in known_mistakes(calculation) if each.name not in draft.idle]
        if any(each.convention for each in mistakes):  # the statement gives ours
            stated = {**problem.entries, "convention": OWN_CONVENTION}
            problem = replace(problem, entries=stated, convention=OWN_CONVENTION)
        drawn = Variant(problem, draft.story, asked, draft.results, mistakes)
        if _is_telling(drawn, topic.clear_gap):
            can_wait = tries < MOST_DRAFTS_TO_TEMPT and any(m.name == tempting for m in mistakes)
            if not can_wait or tempting in possible_mistakes(calculation, asked):
                return drawn
    raise TutorError(f"No fitting {name} problem was found. Try another seed.")


def _values(mistake: Mistake, step_ids: Sequence[str]) -> Iterator[Number]:
    """NaN where the mistake leads to no number, which is then near no other."""
    return (step.value if (step := mistake.step(step_id)) else math.nan for step_id in step_ids)


def _is_telling(drawn: Variant, clear_gap: float) -> bool:
    """No result is trivial, no mistake gives a right one, and no two give the same results."""

    def near(first: Number, second: Number) -> bool:
        return math.fabs(first - second) <= clear_gap

    truths = [drawn.problem.calculation[step_id].value for step_id in drawn.results]
    if min(map(math.fabs, truths)) < 2 * clear_gap:
        return False
    outcomes = []
    for mistake in drawn.mistakes:
        values = list(_values(mistake, drawn.results))
        if any(map(near, values, truths)):
            return False
        is_close = all(map(partial(math.isclose, rel_tol=WITHIN_ROUNDING), values, truths))
        if is_close and not _is_marked_wrong(drawn, values):
            return False
        outcomes.append((mistake.name, values))
    return not any(
        name != other and all(map(near, values, others))
        for (name, values), (other, others) in combinations(outcomes, 2)
    )


def _is_marked_wrong(drawn: Variant, values: Sequence[Number]) -> bool:
    answers = dict(zip(drawn.results, map(str, values), strict=True))
    return drawn.problem.marked(answers).first_wrong is not None


def possible_mistakes(calculation: Calculation, asked: Sequence[str]) -> set[str]:
    """Those that lead to a wrong number at some step that is asked."""
    truths = [calculation[step_id].value for step_id in asked]
    return {
        mistake.name
        for mistake in known_mistakes(calculation)
        for value, truth in zip(_values(mistake, asked), truths, strict=True)
        if value != truth and not math.isnan(value)
    }
