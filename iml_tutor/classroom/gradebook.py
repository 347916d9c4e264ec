"""A class's results: the gradebook, a feedback page for each student, and the teacher's summary."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from iml_tutor.classroom.answer_key import KEY_FILE, Paper, Task, read_key
from iml_tutor.classroom.each_student import for_each_student
from iml_tutor.classroom.grade_files import FIRST_COLUMNS, GradeFiles
from iml_tutor.classroom.grading import GradedStep, graded
from iml_tutor.classroom.matching import Question, answer_boxes, matches
from iml_tutor.classroom.submissions import ABOUT, Submissions, Trouble
from iml_tutor.classroom.worksheets import heading, task_statement
from iml_tutor.core.notation import counted
from iml_tutor.course.catalogue import Course
from iml_tutor.exercises.topics import lesson_that_mends
from iml_tutor.marking.feedback import MOST_INPUTS_LISTED, VERDICTS, cause
from iml_tutor.methods.registry import practice_topic
from iml_tutor.render.blocks.listing import Head, Listing
from iml_tutor.render.blocks.opened import opened
from iml_tutor.render.blocks.text import Box, Facts, Heading, Paragraph, faint, number
from iml_tutor.render.cells import Block, Cell, CellOrText, printable
from iml_tutor.render.charts.figure import shortened
from iml_tutor.render.export.as_html import page

MOST_MISTAKES_LISTED = 8
WHY_NO_ANSWERS = {
    "missing": "No readable file for this question came in.",
    "doubled": "Several different files for this question came in, so none was graded.",
}
TROUBLES = {
    "missing": "No file came in: no points",
    "doubled": "Handed in more than once",
    "unknown": "Not from this worksheet: not graded",
    "unreadable": "Could not be read: not graded",
    "illegible": "An answer is no number: no point for that step",
    "altered": "The problem was changed: marked against your copy",
    "damaged": "Not valid TOML: the answers were read line by line",
    "matching": "Wrong answers that are right on another student's sheet: no points are changed",
}
Answers = dict[str, Any] | str


class GradedPaper(NamedTuple):
    points: list[int]
    mistakes: set[tuple[str, str]]
    """Each one's name, and the lesson that mends it."""
    illegible: list[str]
    questions: list[Question]
    feedback: str


def grade_class(
    folder: Path, returned_files: Path, gradebook: Path, *, force: bool = False
) -> list[Block]:
    """Writes everything or nothing, and returns the teacher's summary."""
    key = read_key(folder)
    files = GradeFiles(gradebook, key, force=force)
    submissions, lessons = Submissions(key), _lesson_titles()
    submissions.add(returned_files)
    returned = [
        [submissions.answers_to(paper, task) for task in paper.tasks] for paper in key.papers
    ]
    jobs = [(paper, answers, lessons) for paper, answers in zip(key.papers, returned, strict=True)]
    inputs = [folder / KEY_FILE, *submissions.sources]
    answered = {paper.student.id: list(map(_has_answers, answers)) for paper, answers, _ in jobs}
    files.insist_on_no_loss(inputs, answered)
    outcomes = list(for_each_student(_graded_paper, jobs, "Grading"))
    submissions.troubles += _matching(key.papers, outcomes)

    rows = [[*FIRST_COLUMNS, *(task.topic for task in key.papers[0].tasks), "notes"]]
    for paper, answers, outcome in zip(key.papers, returned, outcomes, strict=True):
        if missing := [
            t.file for t, each in zip(paper.tasks, answers, strict=True) if each == "missing"
        ]:
            what = "everything" if len(missing) == len(answers) else ", ".join(missing)
            submissions.troubles.append(Trouble("missing", paper.student.title, what))
        submissions.troubles += (
            Trouble("illegible", paper.student.title, step) for step in outcome.illegible
        )
        notes = dict.fromkeys(t.kind for t in submissions.troubles if t.name == paper.student.title)
        figures = [sum(outcome.points), _most_points(paper), *outcome.points]
        rows.append([*map(_as_text, paper.student), *map(str, figures), ", ".join(notes)])

    mean = sum(sum(outcome.points) for outcome in outcomes) / len(outcomes)
    facts = {
        "Class": f"{counted(len(outcomes), 'student')}; mean {mean:.1f} of {rows[1][3]} points",
        "Gradebook": str(gradebook),
    }
    if files.has_pages:
        facts["Feedback"] = f"{files.feedback}, one page a student"
        facts["This summary"] = str(files.overview)
    summary = [Facts(facts), *_commonest(outcomes), *_troubles(submissions.troubles)]
    overview = page("The class's results", [Heading("The class's results", top=True), *summary])
    files.insist_on_no_loss(inputs, answered)  # again, as grading may have taken minutes
    files.write(rows, [outcome.feedback for outcome in outcomes], overview)
    return summary


def _matching(papers: list[Paper], outcomes: list[GradedPaper]) -> Iterator[Trouble]:
    for match in matches([outcome.questions for outcome in outcomes]):
        paper, other = papers[match.student], papers[match.other].student
        files = ", ".join(paper.tasks[number].file for number in match.questions)
        detail = f"the answers in {files} fit the sheet of {other.title}"
        yield Trouble("matching", paper.student.title, detail)


def _has_answers(answers: Answers) -> bool:
    """A file that was read line by line also gives its code and its student."""
    return not isinstance(answers, str) and any(
        str(entry).strip() for key, entry in answers.items() if key not in ABOUT
    )


def _most_points(paper: Paper) -> int:
    return sum(len(task.asked) for task in paper.tasks)


def _as_text(cell: str) -> str:
    """A spreadsheet would run a cell that begins like a formula; some also split at semicolons."""
    return re.sub(r"(^|;)(?=\s*[=+@-])", r"\1'", printable(cell))


def _lesson_titles() -> dict[str, str]:
    return {f.id: f"lesson {n}, {f.title}" for n, f in enumerate(Course().lessons(), 1)}


def _graded_paper(job: tuple[Paper, list[Answers], dict[str, str]]) -> GradedPaper:
    paper, returned, lessons = job
    points, mistakes, illegible, questions, sections = [], set(), [], [], []
    for task, answers in zip(paper.tasks, returned, strict=True):
        steps = graded(task, {} if isinstance(answers, str) else answers)
        points.append(sum(step.point for step in steps))
        questions.append(answer_boxes(steps))
        illegible += [f"{step.step.id} in {task.file}" for step in steps if step.is_illegible]
        for step in steps:
            if step.mark and step.mark.diagnosis:
                name = step.mark.diagnosis.mistakes[0].name
                mistakes.add((name, lessons[lesson_that_mends(name, task.topic)]))
        why = [Paragraph(Cell(WHY_NO_ANSWERS[answers], "bad"))] if isinstance(answers, str) else []
        sections.append(Box("part", heading(task), *why, *_feedback(task, steps, lessons)))
    title = f"Feedback for {paper.student.title}: {sum(points)} of {_most_points(paper)} points"
    feedback = page(title, [Heading(title, top=True), *sections])
    return GradedPaper(points, mistakes, illegible, questions, feedback)


def _feedback(task: Task, steps: list[GradedStep], lessons: dict[str, str]) -> list[Block]:
    def row(each: GradedStep) -> list[CellOrText]:
        return [
            Cell(each.step.id, "code"),
            shortened(each.mark.typed.text, 24) if each.mark else "",
            VERDICTS[each.mark.verdict] if each.mark else "",
            number(each.step, in_full=True),
            str(int(each.point)),
            faint(shortened(each.note, 120)),
        ]

    heads = [Head("step", left=True), Head("yours"), Head("", left=True), Head("true value")]
    listing = Listing.of([*heads, "points", Head("", left=True)], list(map(row, steps)))
    blocks: list[Block] = [*task_statement(task), listing]
    lost = next((each for each in steps if not each.point), None)
    if lost:
        lesson = practice_topic(task.topic).lesson
        blocks.append(Heading(f"The first point was lost at {lost.step.id}"))
        if lost.mark and lost.mark.diagnosis:
            blocks += cause(lost.mark)
            lesson = lesson_that_mends(lost.mark.diagnosis.mistakes[0].name, task.topic)
        blocks += [
            *opened(lost.step, MOST_INPUTS_LISTED),
            Paragraph(f"To go over it again, take {lessons[lesson]}"),
        ]
    return blocks


def _commonest(outcomes: list[GradedPaper]) -> list[Block]:
    counts = Counter(mistake for outcome in outcomes for mistake in sorted(outcome.mistakes))
    rows = [
        [name, str(count), lesson]
        for (name, lesson), count in counts.most_common(MOST_MISTAKES_LISTED)
    ]
    heads = [Head("mistake", left=True), Head("students"), Head("mended by", left=True)]
    return [
        Heading("The commonest mistakes"),
        Listing.of(heads, rows) if rows else Paragraph("No known mistake was made."),
    ]


def _troubles(troubles: list[Trouble]) -> list[Block]:
    blocks: list[Block] = []
    for kind, meaning in TROUBLES.items():
        details = defaultdict(list)
        for trouble in sorted(each for each in troubles if each.kind == kind):
            details[trouble.name].append(trouble.detail)
        lines = [
            Paragraph(
                f"{kind}: {name}: ", faint(", ".join(texts)), indent=2, tight=name != max(details)
            )
            for name, texts in details.items()
        ]
        blocks += [Heading(meaning), *lines] if lines else []
    return blocks
