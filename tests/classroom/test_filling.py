"""One problem file, open in two places."""

import tomllib
from concurrent.futures import ThreadPoolExecutor

import pytest
from textual import events
from textual.widgets import Input

from iml_tutor.core.errors import TutorError
from iml_tutor.exercises.filling import ProblemFile
from iml_tutor.tui.fill import FillApp
from tests.tui.driving import Learner, in_event_loop

GAME = 'method = "game"\nplayers = ["A", "B"]\nworth = "A + B"\n'
BLANK = GAME + '[answers]\n"phi(A)" = "" # mine\n"phi(B)" = ""\n'


@pytest.fixture
def path(tmp_path):
    (tmp_path / "a.toml").write_text(BLANK)
    return tmp_path / "a.toml"


def enter(form, player, text):
    form.answers[f"phi({player})"] = text
    return form.save()


def answers(path):
    return list(tomllib.loads(path.read_text())["answers"].values())


def test_two_windows_that_save_at_once_keep_each_others_answers(path):
    def keep_typing(form, player):
        for number in range(30):
            enter(form, player, str(number))
            assert answers(path)["AB".index(player)] == str(number)

    with ThreadPoolExecutor() as pool:
        list(pool.map(keep_typing, [ProblemFile(path), ProblemFile(path)], "AB"))
    assert (answers(path), list(path.parent.iterdir())) == (["29", "29"], [path])


@pytest.mark.parametrize(
    "text", [BLANK, GAME + 'answers = { "phi(A)" = "", "phi(B)" = "" } # mine']
)
def test_of_two_answers_to_one_step_the_later_counts_and_the_other_is_noted(path, text):
    path.write_text(text)
    first, second = ProblemFile(path), ProblemFile(path)
    enter(first, "A", "5")
    enter(second, "A", "7")
    assert first.save() == {"phi(A)": "7"}
    assert answers(path) == ["7", ""]
    assert "# mine # typed elsewhere: '5'" in path.read_text()


def test_an_editor_and_a_window_keep_each_others_work(path):
    form = ProblemFile(path)
    enter(form, "A", "1")
    edited = BLANK.replace('"phi(B)" = ""', '"phi( B )" = 0.30 # unsure')  # from before the 1
    path.write_text(edited)
    assert form.save() == {"phi(B)": "0.30"}
    assert path.read_text() == edited.replace('""', '"1"')
    path.unlink()
    enter(form, "A", "")
    assert path.read_text() == edited


@pytest.mark.parametrize("half_done", ["", BLANK + '"v(A)" = '])
def test_a_half_edited_file_is_left_alone_and_the_answer_waits(path, half_done):
    form = ProblemFile(path)
    path.write_text(half_done)
    with pytest.raises(TutorError, match=r"Not saved: phi\(A\) = 1\."):
        enter(form, "A", "1")
    assert path.read_text() == half_done
    path.write_text(BLANK)
    form.save()
    assert answers(path) == ["1", ""]


def test_a_read_only_file_is_refused_before_any_typing(tutor, path):
    path.chmod(0o444)
    assert "read-only" in tutor("fill", path)[2]


@in_event_loop
async def test_a_window_shows_what_was_typed_elsewhere(path):
    form, other = ProblemFile(path), ProblemFile(path)
    enter(other, "B", "2")
    async with FillApp([form]).run_test() as pilot:
        learner = Learner(pilot)
        await learner.settle()
        await learner.press("1")
        assert [box.value for box in pilot.app.screen.query(Input)] == answers(path) == ["1", "2"]
        pilot.app.post_message(events.AppBlur())
        await learner.settle()
        enter(other, "B", "3")
        pilot.app.post_message(events.AppFocus())
        await learner.settle()
        assert [box.value for box in pilot.app.screen.query(Input)] == answers(path) == ["1", "3"]
    assert "elsewhere" not in path.read_text()
