"""The returned files, in whatever folders and zips: whose each is, and what it answers."""

import io
import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO, Any, NamedTuple

from iml_tutor.classroom.answer_key import AnswerKey, Paper, Task
from iml_tutor.classroom.zips import UnreadableError, open_zip, unpacked
from iml_tutor.core.errors import TutorError, folded
from iml_tutor.core.texts import as_typed
from iml_tutor.core.toml_files import parse_entries

LARGEST_FILE, LARGEST_ZIP = 100_000, 50_000_000
MOST_FILES, MOST_BYTES_UNPACKED = 100_000, 2_000_000_000
DEEPEST_ZIP = 3
ABOUT = ("code", "student", "method")
_NOT_A_SUBMISSION = re.compile(r"(?i)(^|/)(__MACOSX/|\.|Thumbs\.db$|desktop\.ini$)|sheet\.html$|~$")
_LINE = re.compile(r"""(?m)^[ \t]*["'“”„‘’]?(\w+(?:\([^()\n]*\))?)["'“”‘’]?[ \t]*=([^#\n]*)""")


class Trouble(NamedTuple):
    kind: str
    name: str  # of a student or of a file
    detail: str


class ReturnedFile(NamedTuple):
    name: str
    answers: dict[str, Any]


@dataclass
class Submissions:
    """Sorts the files by the teacher's copies that they answer."""

    key: AnswerKey
    troubles: list[Trouble] = field(default_factory=list)
    by_code: dict[str, list[ReturnedFile]] = field(default_factory=lambda: defaultdict(list))
    sources: list[Path] = field(default_factory=list)
    """The files on disk in which answers were found."""
    _matches: int = 0
    _files: int = 0
    _bytes: int = 0

    def __post_init__(self) -> None:
        self._tasks = {
            task.code: (paper, task) for paper in self.key.papers for task in paper.tasks
        }

    def add(self, path: Path) -> None:
        """One student's damaged file is a trouble. If nobody's can be read, that is an error."""
        if not path.exists():
            raise TutorError(f"There is no {path}. Name the folder or zip of returned files.")
        for file in sorted(path.rglob("*")) if path.is_dir() else [path]:
            name = file.relative_to(path).as_posix() if path.is_dir() else file.name
            if file.is_file() and not _NOT_A_SUBMISSION.search(name):
                before = self._matches
                with self._trouble_noted(name), file.open("rb") as opened:
                    if _is_zip(name):
                        self._add_zip(name, opened, depth=1)
                    else:
                        self._add_file(name, opened.read, depth=0)
                self.sources += [file] if self._matches > before else []
        if not self._matches:
            first = "".join(f" {each.name}: {each.detail}" for each in self.troubles[:1])
            raise TutorError(
                f"No file in {path} answers this worksheet, so nothing is written.{first} "
                "Check that both are of the same week, or fetch the returned files again."
            )

    @contextmanager
    def _trouble_noted(self, name: str) -> Iterator[None]:
        try:
            yield
        except UnreadableError as error:
            self.troubles.append(Trouble("unreadable", name, str(error)))
        except OSError as error:
            self.troubles.append(Trouble("unreadable", name, f"{error.strerror}."))

    def _add_file(self, name: str, read: Callable[[int], bytes], depth: int) -> None:
        self._files += 1
        if self._files > MOST_FILES or self._bytes > MOST_BYTES_UNPACKED:
            raise TutorError(f"Submissions may be up to {MOST_FILES} files, of 2 GB unpacked.")
        if _is_zip(name) and depth >= DEEPEST_ZIP:
            raise UnreadableError("It is packed in too many zips.")
        limit = LARGEST_ZIP if _is_zip(name) else LARGEST_FILE
        data = read(limit + 1)
        self._bytes += len(data)
        if len(data) > limit:
            raise UnreadableError("It is too large to be a problem file.")
        if _is_zip(name):
            self._add_zip(name, io.BytesIO(data), depth + 1)
        else:
            self._add_text(name, data)

    def _add_zip(self, name: str, file: IO[bytes], depth: int) -> None:
        with open_zip(file) as archive:
            for entry in archive.infolist():
                inner, read = f"{name}/{entry.filename}", partial(unpacked, archive, entry)
                own_name = entry.filename.removeprefix("./")
                with self._trouble_noted(inner):
                    if inner.endswith("/") or _NOT_A_SUBMISSION.search(own_name):
                        read(0)  # fails if only damage gave it such a name
                    else:
                        self._add_file(inner, read, depth)

    def _add_text(self, name: str, data: bytes) -> None:
        try:
            text = as_typed(data)
        except TutorError as error:
            raise UnreadableError(error) from error
        try:
            entries, fault = {k.lower(): v for k, v in parse_entries(text).items()}, ""
        except TutorError as error:
            entries, fault = _line_by_line(text), str(error)
        if not (found := self._task_of(name, entries)):
            if fault or "method" not in entries:
                raise UnreadableError(fault or "It is not a problem file.")
            whose = f" It names the student {entries['student']}." if "student" in entries else ""
            self.troubles.append(Trouble("unknown", name, f"It is not from this worksheet.{whose}"))
            return
        paper, task = found
        self._matches += 1
        if fault:
            self.troubles.append(Trouble("damaged", paper.student.title, PurePosixPath(name).name))
        elif any(entries.get(part) != value for part, value in task.entries.items()):
            self.troubles.append(Trouble("altered", paper.student.title, PurePosixPath(name).name))
        answers = entries.get("answers", entries)
        self.by_code[task.code].append(
            ReturnedFile(name, answers if isinstance(answers, dict) else {})
        )

    def _task_of(self, name: str, entries: dict[str, Any]) -> tuple[Paper, Task] | None:
        if "code" in entries:
            return self._tasks.get(str(entries["code"]))
        # Some students retype their file, and leave the code out.
        fitting = [
            (paper, task)
            for paper, task in self._tasks.values()
            if task.entries["method"] == entries.get("method")
            and (
                str(entries["student"]) == paper.student.id
                if "student" in entries
                else _names(name, paper)
            )
        ]
        return fitting[0] if len(fitting) == 1 else None

    def answers_to(self, paper: Paper, task: Task) -> dict[str, Any] | str:
        """Or else the word for why there are none."""
        files = self.by_code.get(task.code, [])
        if len(files) < 2:
            return files[0].answers if files else "missing"
        filled = [file for file in files if any(v != "" for v in file.answers.values())] or files
        own = [file for file in filled if _names(file.name, paper)] or filled
        is_clear = all(file.answers == own[0].answers for file in own)
        outcome = (
            f"{own[0].name} is graded."
            if is_clear
            else "They differ, so none is graded. Remove all but one."
        )
        detail = f"{' and '.join(file.name for file in files[:5])}. {outcome}"
        self.troubles.append(Trouble("doubled", paper.student.title, detail))
        return own[0].answers if is_clear else "doubled"


def _is_zip(name: str) -> bool:
    return name.lower().endswith(".zip")


def _names(path: str, paper: Paper) -> bool:
    """Moodle calls a student's folder Full Name_123_assignsubmission_file."""
    parts = (re.sub(r"_\d+_assignsubmission_.*", "", part) for part in PurePosixPath(path).parts)
    own = {folded(each) for each in (*paper.student, paper.student.folder) if each}
    return any(folded(part) in own for part in parts)


def _line_by_line(text: str) -> dict[str, Any]:
    """Most faults are a 7/6 without its quotes, or curly ones. No points should hang on that."""
    values: dict[str, str] = {}
    *problem, answers = re.split(r"(?im)^\s*\[\s*answers\s*\]", text, maxsplit=1)
    about = [pair for pair in _LINE.findall("".join(problem)) if pair[0] in ABOUT]
    for name, value in [*about, *_LINE.findall(answers)]:
        value = value.strip(" \t\"'“”„‘’")
        if value and values.setdefault(name, value) != value:
            values[name] += f" or {value}"
    return dict(values)
