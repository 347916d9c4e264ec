"""The marking rule against simulated students. `python -m benchmarks.marking --help` has more."""

from argparse import ArgumentParser
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import product

from benchmarks.students.classes import OWN_WORK, flagged_in_a_class
from benchmarks.students.rates import KINDS, outcome, questions, rate
from benchmarks.timing import Row, against, table
from iml_tutor.exercises.topics import BASIC_TOPICS, LEVELS, TOPICS

QUESTIONS = 2000


def measure(
    count: int = QUESTIONS,
    names: Sequence[str] = tuple(KINDS),
    topics: Sequence[str] = TOPICS,
    listed: int = 0,
) -> Iterator[Row]:
    yield f"Student, {count:,} questions each", "Counted", "Overall", "Worst topic and level"
    for name in names:
        kind, groups = KINDS[name], defaultdict(list)
        outcomes = [outcome(name, question) for question in questions(count, topics)]
        for each in outcomes:
            groups[f"{each.question.topic} {each.question.level}"].append(each)
        overall, worst = rate(outcomes), max(groups, key=lambda group: rate(groups[group]))
        target = f"under {kind.limit:.0%}" if kind.limit else "none"
        yield (
            name,
            kind.counted,
            against(f"{overall:.2%}", target, kind.allows(overall)),
            f"{rate(groups[worst]):.1%}, {worst}" if overall else "",
        )
        for each in [each for each in outcomes if each.faults][:listed]:
            print(each)


def flags() -> Iterator[Row]:
    """Papers flagged, over all three levels."""
    roles = ("whole", "one question", *OWN_WORK)
    yield "Class", "Copied the whole paper", "Copied one question", "Honest", "One slip", "Misreads"
    for title, size, sheets in [
        ("30 students, five topics", 30, [BASIC_TOPICS]),
        ("400 students, five topics", 400, [BASIC_TOPICS]),
        ("30 students, each topic alone", 30, [[topic] for topic in TOPICS]),
    ]:
        classes = (flagged_in_a_class(size, *each) for each in product(sheets, LEVELS))
        counts = sum(classes, Counter())
        flagged = ((counts[role, True], counts[role, False]) for role in roles)
        yield title, *(f"{yes} of {yes + no}" for yes, no in flagged)


if __name__ == "__main__":
    parser = ArgumentParser(description="Grade simulated students.")
    parser.add_argument("--questions", type=int, default=QUESTIONS, help="for each kind")
    parser.add_argument("--kinds", nargs="+", choices=list(KINDS), default=list(KINDS))
    parser.add_argument("--topics", nargs="+", choices=TOPICS, default=TOPICS)
    parser.add_argument("--failing", type=int, default=0, help="list so many cases of each kind")
    chosen = parser.parse_args()
    table(measure(chosen.questions, chosen.kinds, chosen.topics, chosen.failing))
