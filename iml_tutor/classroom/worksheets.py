"""A folder of sheets and problem files for the students, and of solutions for the teacher."""

import re
import textwrap
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from iml_tutor.classroom.answer_key import (
    KEY_FILE,
    AnswerKey,
    Paper,
    Task,
    drawn_paper,
    read_key,
)
from iml_tutor.classroom.each_student import for_each_student
from iml_tutor.classroom.roster import Student
from iml_tutor.core.errors import TutorError
from iml_tutor.core.replacing import in_the_way, insist_on_suffix, text_at
from iml_tutor.core.saving import all_or_none, insist_on_not_read_only, insist_on_writable, refused
from iml_tutor.exercises.solution import written_solution
from iml_tutor.exercises.statement import brief_statement
from iml_tutor.exercises.toml_text import toml_value
from iml_tutor.exercises.topics import topic_title
from iml_tutor.render.blocks.listing import Head, Listing
from iml_tutor.render.blocks.text import Box, Heading, Paragraph, faint, number
from iml_tutor.render.cells import Block, Cell, CellOrText
from iml_tutor.render.export.as_html import page

HOW_TO_ANSWER = "Give each answer exactly, as 7/6, or to two decimals. Keep two or more on the way."


def write_worksheets(
    folder: Path,
    students: Sequence[Student],
    topics: Sequence[str],
    level: int,
    seed: int,
    inputs: Sequence[Path] = (),
    *,
    force: bool = False,
) -> None:
    """Without `force`, an earlier worksheet only gains students: its sheets may be handed out."""
    insist_on_a_folder(folder, force=force)
    earlier = _earlier_key(folder)
    old = {path for paper in (earlier.papers if earlier else []) for path in _paths(paper)}
    # Another release may draw other problems from the seed, so the key's own are kept.
    is_extended = earlier and _is_part_of(earlier, students, topics, level, seed)
    kept = {paper.student: paper for paper in earlier.papers} if earlier and is_extended else {}
    with refused(folder):
        if not force and folder.exists() and any(folder.iterdir()):
            if not earlier:
                raise in_the_way(folder, "may hold work")
            if not is_extended:
                raise in_the_way(folder, "holds another worksheet, with the key to grade it")
        for path in filter(Path.exists, (folder / path for path in [KEY_FILE, *old])):
            insist_on_writable(path, inputs)

    with all_or_none() as changes:
        work, papers = partial(_files_for, topics=topics, level=level, seed=seed), []
        jobs = [kept.get(student, student) for student in students]
        for paper, files in for_each_student(work, jobs, "Drawing the sheets"):
            papers.append(paper)
            old -= files.keys()
            for path, text in files.items():
                if there := text_at(folder / path):
                    insist_on_writable(folder / path, inputs)
                    if there != text and not force:
                        raise in_the_way(folder / path, "differs from what is drawn now")
                changes.write(folder / path, text)
        for path in filter(Path.exists, (folder / path for path in old)):
            changes.remove(path)
        changes.write(
            folder / KEY_FILE, AnswerKey(seed=seed, level=level, papers=papers).model_dump_json()
        )


def insist_on_a_folder(folder: Path, *, force: bool) -> None:
    with refused(folder):
        if folder.is_dir():
            insist_on_not_read_only(folder)
        elif folder.exists():
            raise TutorError(f"{folder} is there already, and is no folder. Name a new folder.")
        elif not force:
            insist_on_suffix(folder, "worksheet folder", [""])


def _earlier_key(folder: Path) -> AnswerKey | None:
    with suppress(TutorError):
        return read_key(folder)
    return None


def _is_part_of(
    earlier: AnswerKey, students: Sequence[Student], topics: Sequence[str], level: int, seed: int
) -> bool:
    present = set(students)
    return (earlier.seed, earlier.level) == (seed, level) and all(
        paper.student in present and [task.topic for task in paper.tasks] == list(topics)
        for paper in earlier.papers
    )


def _paths(paper: Paper) -> list[Path]:
    """Of the problem files, the sheet and the solutions."""
    own = Path("students", paper.student.folder)
    solutions = Path("teacher", "solutions", f"{paper.student.folder}.html")
    return [*(own / Path(task.file).name for task in paper.tasks), own / "sheet.html", solutions]


def _files_for(
    whose: Student | Paper, topics: Sequence[str], level: int, seed: int
) -> tuple[Paper, dict[Path, str]]:
    paper = whose if isinstance(whose, Paper) else drawn_paper(whose, topics, level, seed)
    problems = [problem_file(task, paper.student) for task in paper.tasks]
    files = dict(zip(_paths(paper), [*problems, _sheet(paper), _solutions(paper)], strict=True))
    return Paper.model_validate(paper.model_dump()), files  # a copy without its solved problems


def problem_file(task: Task, student: Student) -> str:
    def comment(text: str) -> list[str]:
        return textwrap.wrap(text, 90, initial_indent="# ", subsequent_indent="# ")

    lines = [
        *comment(f"{topic_title(task.topic)}. {task.story}"),
        "",
        *_toml({"student": student.id, "code": task.code} | task.entries),
        "",
        *comment(f"Type between the quotes, and change nothing else. {HOW_TO_ANSWER}"),
        "[answers]",
    ]
    for step_id in task.asked:
        lines += [*comment(task.problem.calculation[step_id].in_short), f'"{step_id}" = ""']
    return "\n".join(lines) + "\n"


def _toml(table: Mapping[str, Any], path: str = "") -> list[str]:
    """Each value stays on one line, and each inner table gets a heading."""

    def key(name: str) -> str:
        return name if re.fullmatch("[a-z]+", name) else toml_value(name)

    inner = {name: value for name, value in table.items() if isinstance(value, dict)}
    flat = {name: value for name, value in table.items() if name not in inner}
    lines = [f"{key(name)} = {toml_value(value)}" for name, value in flat.items()]
    for name, value in inner.items():
        lines += ["", f"[{path}{name}]", *_toml(value, f"{path}{name}.")]
    return lines


def task_statement(task: Task) -> list[Block]:
    return [*brief_statement(task.problem), Paragraph(faint(task.story))]


def heading(task: Task) -> Heading:
    return Heading(f"{task.file.partition('-')[0]}. {topic_title(task.topic)}")


def answers_listing(task: Task, *, solved: bool) -> Listing:
    rows: list[list[CellOrText]] = [
        [Cell(step.id, "code"), step.in_short, number(step, in_full=True) if solved else ""]
        for step in map(task.problem.calculation.__getitem__, task.asked)
    ]
    return Listing.of([Head("step", left=True), Head("", left=True), "answer"], rows)


def _sheet(paper: Paper) -> str:
    def question(task: Task) -> Block:
        return Box(
            "question",
            Paragraph(faint(f"{paper.student.title}  ·  {task.file}  ·  one point a step")),
            heading(task),
            *task_statement(task),
            Box("blanks", answers_listing(task, solved=False)),
            Box("room", Paragraph(faint(f"Your working. {HOW_TO_ANSWER}"))),
        )

    return page(f"Worksheet for {paper.student.title}", map(question, paper.tasks))


def _solutions(paper: Paper) -> str:
    title = f"Solutions for {paper.student.title}"
    sections = (
        Box(
            "part",
            heading(task),
            *task_statement(task),
            answers_listing(task, solved=True),
            *written_solution(task.problem.calculation),
        )
        for task in paper.tasks
    )
    return page(title, [Heading(title, top=True), *sections])
