"""Who is in the class."""

import re
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

from iml_tutor.core.errors import TutorError, at, choose, folded
from iml_tutor.data.sheets import read_sheet

MOST_STUDENTS = 5000
LONGEST_FOLDER_NAME = 120
ID_COLUMNS = ("id", "student id", "id number")
_RESERVED_ON_WINDOWS = re.compile(r"(?i)(con|prn|aux|nul|com\d|lpt\d)(\..*)?")


class Student(NamedTuple):
    id: str
    name: str = ""

    @property
    def folder(self) -> str:
        """The id, with whatever a file system might misread written as %XX."""
        safe = re.sub(r"[^\w .@+-]", lambda found: quote(found[0], safe=""), self.id)
        safe = re.sub(r"^\.|\.$", "%2E", safe)
        return f"%{safe}" if _RESERVED_ON_WINDOWS.fullmatch(safe) else safe

    @property
    def title(self) -> str:
        return f"{self.name} ({self.id})" if self.name else self.id


def numbered_students(count: int) -> list[Student]:
    _insist_on_a_class(count)
    return [Student(f"{number:03}") for number in range(1, count + 1)]


def read_roster(path: Path) -> list[Student]:
    with at(str(path)):
        # Only once the id column is known can a last row be told from a closing remark.
        title = _id_column(list(read_sheet(path, "id", is_key=True).columns))
        sheet = read_sheet(path, title, is_key=True)
        columns = {folded(name): cells.tolist() for name, cells in sheet.columns.items()}
        ids, parts = columns[folded(title)], _name_columns(columns)
        _insist_on_a_class(len(ids))
        students: dict[str, Student] = {}
        for row, text in enumerate(ids):
            student = Student(
                " ".join(text.split()), " ".join(" ".join(p[row] for p in parts).split())
            )
            if not 0 < len(student.folder.encode()) <= LONGEST_FOLDER_NAME:
                raise TutorError(f"Row {row + 1} has no id, or far too long a one. Give it one.")
            if students.setdefault(student.id.casefold(), student) is not student:
                raise TutorError(
                    f"The id {student.id!r} stands twice. Give each student their own."
                )
        return list(students.values())


def _id_column(names: list[str]) -> str:
    known = (name for title in ID_COLUMNS for name in names if folded(name) == title)
    return next(known, None) or choose("id", names, "column")


def _name_columns(columns: dict[str, list[str]]) -> list[list[str]]:
    """A first name with a last one, or else one whole name."""
    if "first name" in columns:
        titles, most = ["first name", "last name", "surname", "name"], 2
    else:
        titles, most = ["full name", "name"], 1
    return [columns[title] for title in titles if title in columns][:most]


def _insist_on_a_class(count: int) -> None:
    if not 1 <= count <= MOST_STUDENTS:
        raise TutorError(f"A class has from 1 to {MOST_STUDENTS} students, not {count}.")
