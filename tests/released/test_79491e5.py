"""What users stored with the release 79491e5 must open, whole. The students are made up.

`values.json` holds what that release's `solve` gave for each problem: a fraction as text, and a
number where the method has no exact value.
"""

import csv
import json
import shutil
from pathlib import Path

import pytest

from iml_tutor.course.record import LearnerRecord
from tests.tui.driving import in_event_loop, learner_at

RELEASED = Path(__file__).with_name("79491e5")
VALUES = json.loads((RELEASED / "values.json").read_text(encoding="utf-8"))


@pytest.fixture
def stored(tmp_path, monkeypatch):
    folder = shutil.copytree(RELEASED, tmp_path / "stored")
    monkeypatch.setenv("IML_TUTOR_HOME", str(folder / "home"))
    monkeypatch.chdir(folder)
    return folder


def test_the_progress_has_its_two_right_answers(stored, tutor):
    status, output, errors = tutor("course", "list", "--format", "json")
    assert (status, errors) == (0, "")
    right = {lesson["id"]: lesson["right"] for lesson in json.loads(output)["lessons"]}
    assert {name: count for name, count in right.items() if count} == {"shapley": 2}


@in_event_loop
async def test_the_app_opens_where_the_learner_left_off_and_loses_nothing(stored):
    async with learner_at() as learner:
        assert "The linear case" in learner.screen_text
    record = LearnerRecord(stored / "home")
    assert not record.notices
    assert record.bookmark("shapley").page == "The linear case"
    assert [entry.outcome for entry in record.answers] == ["right", "right", "wrong"]


def test_the_returned_worksheets_get_their_points(stored, tutor):
    assert tutor("grade", "week", "returned")[0] == 0
    with (stored / "grades.csv").open(encoding="utf-8-sig", newline="") as file:
        points = {row["id"]: (row["points"], row["max_points"]) for row in csv.DictReader(file)}
    assert points == {"001": ("35", "35"), "002": ("6", "35")}


def test_the_course_has_no_fault(stored, tutor_json):
    found = tutor_json("course", "lint", "course")
    assert found["faults"] == []
    assert (found["lessons"], found["pages"], found["questions"], found["claims"]) == (1, 2, 1, 1)


@pytest.mark.parametrize("name", sorted(path.name for path in RELEASED.glob("problems/*")))
def test_each_problem_solves_to_the_same_values(name, stored, tutor, tutor_json):
    path = stored / "problems" / name
    detail = "summary" if name == "security-council.toml" else "all"  # it has 524,319 steps
    result = tutor_json("solve", path, "--steps", detail)
    for step_id, value in VALUES[name].items():
        if isinstance(value, str):
            assert result["exact"][step_id] == value, step_id
        else:
            assert result["values"][step_id] == pytest.approx(value, rel=1e-12, abs=1e-12), step_id
    assert tutor("solve", path, "--no-check")[0] == 0
