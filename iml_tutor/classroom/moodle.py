"""The variants as Moodle XML: cloze questions with a numerical gap for each step.

A gap reads {1:NUMERICAL:=value:tolerance~%0%value:tolerance#feedback}; the first match counts.
"""

import math
import re
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import partial
from html import escape
from pathlib import Path
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from iml_tutor.classroom.answer_key import Task, drawn_paper
from iml_tutor.classroom.each_student import for_each_student
from iml_tutor.classroom.roster import Student
from iml_tutor.classroom.worksheets import insist_on_a_folder, task_statement
from iml_tutor.core.notation import Number, counted, plain, rounded
from iml_tutor.core.replacing import OutputFormat, insist_on_suffix, reserve, seal_of, sealed
from iml_tutor.core.saving import all_or_none, is_stream
from iml_tutor.core.steps import Step
from iml_tutor.exercises.solution import written_solution
from iml_tutor.exercises.topics import topic_title
from iml_tutor.marking.mistake import Mistake
from iml_tutor.methods.registry import known_mistakes
from iml_tutor.render.export.as_html import escaped, html

DECIMALS_OF_THE_KEY = 10
DECLARATION = '<?xml version="1.0" encoding="UTF-8"?>'


def write_questions(
    path: Path, draw: Callable[[], str], inputs: Sequence[Path], *, force: bool
) -> Path:
    """Into a file named *.xml, or else into a folder. Returns the file."""
    if path.suffix.lower() != ".xml" and not is_stream(path):
        if not (force or path.is_dir()):
            insist_on_suffix(path, QUESTIONS.noun, QUESTIONS.suffixes)
        insist_on_a_folder(path, force=force)
        path /= "moodle.xml"
        if not path.parent.exists():
            with all_or_none() as changes:
                changes.write(path, sealed(draw(), "worksheet"))
            return path
    write = reserve(path, QUESTIONS, inputs, force=force)
    write(sealed(draw(), "worksheet"))
    return path


def _is_questions(text: str) -> bool:
    """The files of the first release have no seal, and are known by their questions' names."""
    ours = re.findall(r"<text>(\$course\$/top/iml-tutor, level .*|.* [0-9a-f]{12})</text>", text)
    return seal_of(text) == "worksheet" or (
        text.startswith(f"{DECLARATION}\n<quiz>\n  <question ")
        and text.endswith("</question>\n</quiz>\n")
        and len(ours) == text.count("<question ")
    )


QUESTIONS = OutputFormat("file of Moodle questions", [".xml"], _is_questions)


def moodle_xml(
    students: Sequence[Student], topics: Sequence[str], level: int, seed: int, decimals: int
) -> str:
    """One category a topic, from which a quiz can draw a random question for each student."""
    work = partial(_questions, topics=topics, level=level, seed=seed, decimals=decimals)
    papers, quiz = list(for_each_student(work, students, "Drawing the questions")), Element("quiz")
    for index, topic in enumerate(topics):
        path = f"$course$/top/iml-tutor, level {level}, seed {seed}/{topic_title(topic)}"
        _add_text(SubElement(quiz, "question", type="category"), "category", path)
        quiz.extend(questions[index] for questions in papers)
    indent(quiz)
    return f"{DECLARATION}\n{tostring(quiz, 'unicode')}\n"


def _add_text(parent: Element, tag: str, text: str, **attributes: str) -> None:
    SubElement(SubElement(parent, tag, attributes), "text").text = text


def _questions(
    student: Student, topics: Sequence[str], level: int, seed: int, decimals: int
) -> list[Element]:
    return [_question(task, decimals) for task in drawn_paper(student, topics, level, seed).tasks]


def _question(task: Task, decimals: int) -> Element:
    calculation = task.problem.calculation
    mistakes = known_mistakes(calculation)
    gaps = (
        f"<p><code>{escaped(step.id)}</code>, {escaped(step.in_short)}: "
        f"{gap(step, mistakes, decimals)}</p>"
        for step in map(calculation.__getitem__, task.asked)
    )
    how = f"<p>Give each answer to {counted(decimals, 'decimal')}. Round only at the end.</p>"
    question = Element("question", type="cloze")
    _add_text(question, "name", f"{topic_title(task.topic)} {task.code}")
    _add_text(
        question,
        "questiontext",
        html(task_statement(task)) + how + "".join(gaps),
        format="html",
    )
    _add_text(question, "generalfeedback", html(written_solution(calculation)), format="html")
    return question


def gap(step: Step, mistakes: Sequence[Mistake], decimals: int) -> str:
    tolerance = Fraction(1, 2 * 10**decimals)

    def within(value: Number) -> str:
        return f"{plain(float(rounded(value, DECIMALS_OF_THE_KEY)))}:{plain(tolerance)}"

    causes: dict[str, dict[str, Mistake]] = {}
    for mistake in mistakes:
        wrong = mistake.step(step.id)
        if (
            wrong
            and math.isfinite(wrong.value)
            and math.fabs(wrong.value - step.value) > 2 * tolerance
        ):
            causes.setdefault(within(wrong.value), {}).setdefault(mistake.name, mistake)
    choices = [f"={within(step.value)}"]
    for value, named in causes.items():
        first, *others = named.values()
        whats = ", or if ".join(mistake.what for mistake in [first, *others[:1]])
        choices.append(f"%0%{value}#{in_a_gap(f'You get this if {whats}. {first.remedy}')}")
    return f"{{1:NUMERICAL:{'~'.join(choices)}}}"


def in_a_gap(text: str) -> str:
    """Moodle decodes entities once, unescapes \\} and \\#, and shows the result as HTML.

    It would leave a backslash before any other character standing, so those become entities.
    """
    text = escape(escape(text, quote=False), quote=False).replace('"', "&quot;")
    swaps = {"#": r"\#", "}": r"\}", "~": "&#126;", "\\": "&#92;"}
    return "".join(swaps.get(character, character) for character in text)
