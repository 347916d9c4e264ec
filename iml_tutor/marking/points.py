"""Which carried answers earn their point. Guesses, and a neighbour's answers, carry too."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from iml_tutor.marking.marks import Mark

FROM_A_GUESS = "it follows from one number that stands for several steps"
FROM_NOTHING_RIGHT = "it follows from several unexplained values, and no step is right"


def with_points(marks: Sequence[Mark], weight_kinds: Sequence[str]) -> list[Mark]:
    unexplained = [m.typed.value for m in marks if m.verdict == "wrong" and not m.diagnosis]
    guesses = {value for value, count in Counter(unexplained).items() if count > 1}
    values = {mark.typed.value for mark in marks}
    if len(values) == 1 and len({mark.step.value for mark in marks}) > 1:
        guesses |= values
    shows_work = any(m.verdict == "right" and m.step.kind not in weight_kinds for m in marks)

    checked: dict[str, Mark] = {}
    for mark in marks:
        sources = [checked[step_id] for step_id in mark.follows_from if mark.verdict == "carried"]
        if any(source.withheld or source.typed.value in guesses for source in sources):
            inherited = (source.withheld for source in sources if source.withheld)
            mark = replace(mark, withheld=next(inherited, FROM_A_GUESS))
        elif sources and len(unexplained) > 1 and not shows_work:
            mark = replace(mark, withheld=FROM_NOTHING_RIGHT)
        checked[mark.step.id] = mark
    return list(checked.values())
