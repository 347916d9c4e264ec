"""Around a practice question: the learner's own values so far, and at the end the score."""

from collections.abc import Sequence

from iml_tutor.core.notation import counted
from iml_tutor.course.attempt import Attempt
from iml_tutor.marking.feedback import VERDICTS
from iml_tutor.render.blocks.listing import Head, Listing
from iml_tutor.render.blocks.text import Paragraph, faint, number
from iml_tutor.render.cells import Block, Cell, CellOrText
from iml_tutor.render.charts.figure import shortened

LONGEST_REPLY_SHOWN = 16


def so_far(attempts: Sequence[Attempt]) -> list[Block]:
    """A true value stands here only once the learner has found it, or has asked for it."""
    cells: list[CellOrText] = []
    for attempt in attempts:
        step, own = attempt.step, attempt.own_value
        if step and (own or not attempt.is_open):
            cells += [", " if cells else "So far: ", Cell(step.id, "code"), " = "]
            if own and attempt.counted and attempt.counted.mark:
                sign = VERDICTS[attempt.counted.mark.verdict]
                cells += [
                    shortened(own, LONGEST_REPLY_SHOWN),
                    " ",
                    sign._replace(text=sign.text[0]),
                ]
            else:
                cells.append(number(step))
    return [Paragraph(*cells)] if cells else []


def score(attempts: Sequence[Attempt]) -> list[Block]:
    points = sum(attempt.solved for attempt in attempts)
    at_once = sum(attempt.solved and attempt.tries == 1 for attempt in attempts)
    total = f"{points} of {counted(len(attempts), 'point')}"
    heads = [Head("step", left=True), Head("yours"), Head("", left=True)]
    ending = "Go back to mend a step, or on to a new problem." if points < len(attempts) else ""
    return [
        Paragraph(
            Cell(total, "bold"), f", {at_once} at the first try. " if points else ". ", ending
        ),
        Listing(heads, len(attempts), lambda index: _row(attempts[index])),
    ]


def _row(attempt: Attempt) -> list[CellOrText]:
    name, verdict = Cell(attempt.step.id if attempt.step else "", "code"), attempt.counted
    if verdict and verdict.mark and not attempt.was_given_away:
        sign = VERDICTS[verdict.mark.verdict if verdict.right else "wrong"]
        return [name, shortened(verdict.reply, LONGEST_REPLY_SHOWN), sign]
    return [name, "", faint("answer shown" if attempt.was_given_away else "skipped")]
