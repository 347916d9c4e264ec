"""A class in which some copy from a neighbour, and which of its papers the teacher is shown."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from random import Random

from benchmarks.students.kinds import Question, honest, misreader, one_slip
from iml_tutor.classroom.grading import graded
from iml_tutor.classroom.matching import answer_boxes, matches

OWN_WORK = {"honest": honest, "one slip": one_slip, "misreads": misreader}
ROLES = ("honest", "whole", "one slip", "honest", "one question", "misreads")
"""In the order of the seats. Who copies does so from the honest student in the seat before."""


def flagged_in_a_class(size: int, topics: Sequence[str], level: int) -> Counter[tuple[str, bool]]:
    """Counts papers by their role, and by whether they are flagged.

    A copied paper counts as flagged only if the student it was copied from is named.
    """
    random, papers, handed_in = Random(f"{topics} {level}"), [], {}
    roles = [ROLES[seat % len(ROLES)] for seat in range(size)]
    for seat, role in enumerate(roles):
        copied = {"whole": topics, "one question": [random.choice(topics)]}.get(role, [])
        papers.append([])
        for topic in topics:
            question = Question(topic, level, seat)
            if topic in copied:
                texts = handed_in[seat - 1, topic].values()
                answers = dict(zip(question.task.asked, texts, strict=False))
            else:
                answers = OWN_WORK.get(role, honest)(random, question).answers
            handed_in[seat, topic] = answers
            papers[-1].append(answer_boxes(graded(question.task, answers)))
    named = defaultdict(set)
    for match in matches(papers):
        named[match.student].add(match.other)
    return Counter(
        (role, bool(named[seat]) if role in OWN_WORK else seat - 1 in named[seat])
        for seat, role in enumerate(roles)
    )
