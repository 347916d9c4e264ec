"""Papers that fit another student's sheet. The students are made up."""

import csv
import json

import pytest

from benchmarks.students.classes import OWN_WORK, flagged_in_a_class
from iml_tutor.classroom.answer_key import read_key
from iml_tutor.classroom.matching import AnswerBox, Match, matches
from iml_tutor.exercises.topics import BASIC_TOPICS, LEVELS


@pytest.mark.parametrize("level", LEVELS)
def test_copied_papers_are_flagged_and_own_work_is_not(level):
    counts = flagged_in_a_class(12, BASIC_TOPICS, level)
    assert counts["whole", True] == 2
    assert not any(counts[role, True] for role in OWN_WORK)


def test_the_teacher_is_told_whose_sheet_and_which_question(tutor, tmp_path):
    week, returned = tmp_path / "week", tmp_path / "in"
    tutor("worksheet", "--count", 3, "--topics", "pdp,game", "--seed", 1, "-o", week)
    first, second, _ = (paper.tasks for paper in read_key(week).papers)
    returned.mkdir()
    for own, solved in [(second[0], second[0]), (second[1], first[1])]:
        values = (solved.problem.calculation[step_id].value for step_id in solved.asked)
        lines = (f'{json.dumps(id)} = "{v}"' for id, v in zip(own.asked, values, strict=True))
        (returned / own.file).write_text("\n".join([f'code = "{own.code}"', "[answers]", *lines]))

    output = tutor("grade", week, returned, "-o", tmp_path / "g.csv")[1]
    told = "matching: 002: the answers in 2-game.toml fit the sheet of 001"
    assert told in " ".join(output.split())
    with (tmp_path / "g.csv").open(encoding="utf-8-sig") as file:
        assert ["matching" in row["notes"] for row in csv.DictReader(file)] == [False, True, False]
    assert "001" not in (tmp_path / "g-feedback/002.html").read_text(encoding="utf-8").split()


def question(true, written=None, *, unexplained=True):
    pairs = zip(true, written or true, strict=True)
    return [AnswerBox(t, [w], t == w, unexplained and t != w) for t, w in pairs]


@pytest.mark.parametrize(
    ("own", "flagged"),
    [
        (question("wxyz", "abcd"), True),
        (question("wxyz", "abc?"), True),
        (question("wxyz", "ab??"), False),
        (question("wbcd", "abcd"), False),
        (question("wxyz", "abcd", unexplained=False), False),
    ],
    ids=["copied", "one miscopied", "half", "one slip", "a known mistake"],
)
def test_what_counts_as_a_fit(own, flagged):
    assert list(matches([[question("abcd")], [own]])) == [Match(1, 0, [0])] * flagged


def test_where_variants_recur_one_question_is_not_enough():
    others = [[question([str(n // 2)] * 3), question([str(n)] * 3)] for n in range(40)]
    in_one = [question("xyz", "777"), question("xyz")]
    in_both = [question("uvw", "444"), question("uvw", "999")]
    assert list(matches([*others, in_one, in_both])) == [Match(41, 9, [0, 1])]
