"""A class of made-up students, from the sheets to the gradebook."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.timing import Row, duration, timed_process
from iml_tutor.classroom.answer_key import read_key

TUTOR = [sys.executable, "-m", "iml_tutor"]


def _fill_in(folder: Path) -> None:
    """Every other student gets one step of each question wrong."""
    for number, paper in enumerate(read_key(folder).papers):
        for task in paper.tasks:
            path = folder / "students" / paper.student.folder / task.file
            text = path.read_text(encoding="utf-8")
            for step_id in task.asked:
                value = task.problem.calculation[step_id].value
                value += number % 2 * (step_id == task.asked[1])
                text = re.sub(f'{re.escape(step_id)}" = ""', f'{step_id}" = "{value}"', text)
            path.write_text(text, encoding="utf-8")


def measure() -> Iterator[Row]:
    yield "Class", "`worksheet`", "`grade`"
    for count, topics in [(30, ""), (500, "shapley,pdp"), (500, "")]:
        with TemporaryDirectory() as place:
            folder, chosen = Path(place, "sheets"), ["--topics", topics] if topics else []
            options = ["--count", str(count), "--seed", "0", "-o", str(folder), *chosen]
            made = timed_process([*TUTOR, "worksheet", *options])
            _fill_in(folder)
            graded = timed_process(
                [*TUTOR, "grade", str(folder), str(folder / "students"), "-o", f"{place}/g.csv"]
            )
        yield (
            f"{count} students, {topics or 'five topics'}",
            duration(made.seconds),
            duration(graded.seconds),
        )
