import pytest

from iml_tutor.core.errors import TutorError
from iml_tutor.exercises.problem import read_problem


def game(players, worth):
    return read_problem({"method": "game", "players": list(players), "worth": worth}).calculation


@pytest.mark.parametrize(
    ("players", "worth"),
    [
        ("AB", "v(A)=1, v(B)=2; v(A,B)=5"),
        ("AB", "A=1,B=2,A,B=5"),
        ("AB", "A = 1 euro  B = 4/2  AB = 5"),
        ("AB", "A: 1\nB: 2\nA,B: 5"),
        ("12", "v(∅) = 0, v({1}) = 1,0 v({2}) = 2\nv({1,2}) = 5"),
        ("12", "S     ∅  {1}  {2}  {1, 2}\nv(S)  0  1    2    5"),
        ("AB", "A\tB\tAB\n1\t2\t5"),
        ("AB", "| S | A | B | A,B |\n|---|---|---|---|\n| v | 1 | 2 | 5 |"),
        ("AB", "Coalition worth\nA 1\nB 2\nA, B 5"),
        ("AB", "v(S) = A + 2B + 2AB"),
        ("AB", "A + 2*B\n+ 2*A*B + 0"),
        (["x1", "x2"], {"v({1})": 1, "v({2})": 2, "{1,2}": 5}),
        ("AB", {"1": 1, "2": 2, "1,2": 5}),
    ],
)
def test_one_game_as_textbooks_write_it(players, worth):
    calculation = game(players, worth)
    assert [calculation[name].value for name in ("φ₁", "φ₂")] == [2, 3]


def test_coalitions_may_share_a_worth():
    assert list(game("AB", "v(A) = v(B) = 1; v(A,B) = 4").game.worths) == [0, 1, 1, 4]


def test_a_number_is_the_player_whose_name_has_it():
    assert game(["x2", "x1"], "3x1 + x2")["φ₁"].id == "phi(x1)"


@pytest.mark.parametrize(
    ("worth", "message"),
    [
        ("A = 6", "No worth is given"),
        ("S A B AB\nv 1 2", "3 coalitions, and 2 worths"),
        ("A = 1; B = 2; AB = 5; BA = 6", "same coalition"),
        ("A = 1,500; B = 2; AB = 5", "1500 or 1.5"),
    ],
)
def test_a_doubtful_list_is_refused(worth, message):
    with pytest.raises(TutorError, match=message):
        game("AB", worth)
