from fractions import Fraction
from pathlib import Path

import pytest

from iml_tutor.core.errors import TutorError
from iml_tutor.core.texts import read_text
from iml_tutor.core.toml_files import parse_entries
from iml_tutor.exercises.examples import examples
from iml_tutor.exercises.form import entries_from_form
from iml_tutor.exercises.problem import read_problem
from iml_tutor.methods.registry import library_check, problem_format
from iml_tutor.methods.shapley.axioms import dummies, symmetric_players
from tests.support import assert_sound

EXAMPLES = Path(__file__).parent / "examples"
CASES = Path(__file__).parents[1] / "cases" / "problems"
SMALL_EXAMPLES = [name for name in examples() if name != "security-council"]


def calculation(text):
    return read_problem(parse_entries(text)).calculation


def edited(name, old, new):
    text = (EXAMPLES / f"{name}.toml").read_text(encoding="utf-8")
    assert old in text
    return text.replace(old, new, 1)


@pytest.mark.parametrize("name", SMALL_EXAMPLES)
def test_each_shipped_example_is_sound_checked_and_readable(name, tutor, tmp_path):
    assert tutor("examples", name, "-o", tmp_path)[0] == 0
    status, output, _ = tutor("solve", tmp_path / f"{name}.toml")
    assert status == 0
    assert ("Skipped" if "sampling" in name else ") agrees") in output
    assert max(map(len, output.splitlines())) <= 80
    assert output.encode("ascii", "ascii-fallbacks").count(b"?") == output.count("?")
    problem = read_problem(parse_entries(examples()[name]))
    assert_sound(problem.calculation)
    assert all(problem.calculation[step] for step in problem.answers)


def test_the_security_council_has_its_textbook_values():
    shapley = calculation(examples()["security-council"])
    assert list(shapley.values) == [Fraction(421, 2145)] * 5 + [Fraction(4, 2145)] * 10
    assert symmetric_players(shapley.game) == [list(range(5)), list(range(5, 15))]


def test_symmetric_players_and_dummies_are_found():
    game = calculation(examples()["voting"]).game
    assert (symmetric_players(game), dummies(game)) == ([[0, 1, 2]], [3])
    game = calculation('method="game"\nplayers=["A","B","C"]\nworth="A*B + B + 2*C"').game
    assert (symmetric_players(game), dummies(game)) == ([], [2])


def test_the_tree_example_shows_both_orderings_and_names_its_game(tutor, tutor_json):
    output = tutor("solve", EXAMPLES / "tree.toml")[1]
    for expected in ["X → Y", "Y → X", "force plot", "tree-path game", "6/10 × 20 + 4/10 × 48.75"]:
        assert expected in output
    result = tutor_json("solve", EXAMPLES / "tree.toml")
    assert [result["exact"][step] for step in ("v()", "phi(X)", "phi(Y)")] == ["67/2", "25/2", "-1"]
    assert [result["checks"][0][key] for key in ("function", "status")] == [
        "TreeExplainer",
        "agrees",
    ]


def test_decimals_are_exact_on_a_threshold_for_us_and_for_the_check():
    result = calculation(
        'method="pdp"\nmodel="a + b <= 0.3"\ncolumns=["a","b"]\nrows=[[0,0.2]]\ngrid={a=[0.1]}'
    )
    assert result["pd(a=0.1)"].value == 1
    assert library_check(result).status == "agrees"


def test_a_tree_may_be_the_model_of_a_table_and_ask_about_words():
    text = """method = "shapley"
        columns = ["sky", "x"]
        rows = [["sun", 1], ["Rain", 2], ["rain", 3]]
        instance = { x = 3, sky = "snow" }
        [tree]
        split = "sky == 'rain'"
        yes = { value = 0 }
        no = { split = "x > 2", yes = { value = 9 }, no = { value = 3 } }"""
    assert [calculation(text)[step].value for step in ("v()", "v(sky)", "v(x)")] == [1, 5, 3]


def test_roots_and_endless_fractions_go_on_as_floats():
    roots = calculation('method="game"\nplayers=["A","B"]\nworth="(A+B)**0.5"')
    assert list(roots.values) == pytest.approx([2**0.5 / 2] * 2)
    worth = "1/(1+" + "+".join(f"{2**n}*{p}" for n, p in enumerate("ABCDEFGHI")) + ")"
    long = calculation(f'method="game"\nplayers={list("ABCDEFGHI")}\nworth="{worth}"')
    assert sum(long.values) == pytest.approx(1 / 512 - 1)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_files_saved_by_notepad_work(encoding, tutor_json, tmp_path):
    text = 'Method = "Game"\r\nplayers = ["Zoë", "B"]\r\nworth = "3 × Zoë"\r\n'
    text += '[Answers]\r\n"phi(zoë)" = 3'
    (tmp_path / "p.toml").write_bytes(text.encode(encoding))
    assert tutor_json("verify", tmp_path / "p.toml")["answers"][0]["id"] == "phi(Zoë)"


def test_a_true_minus_sign_is_read(tutor_json):
    assert tutor_json("verify", CASES / "minus.toml")["answers"][0]["verdict"] == "right"


@pytest.mark.parametrize("name", examples())
def test_a_minus_sign_changes_nothing_else_in_a_file(name, tmp_path):
    text = f"# −\n{examples()[name]}"
    (tmp_path / "p.toml").write_text(text, encoding="utf-8")
    assert read_text(tmp_path / "p.toml") == text.rstrip("\n")


def test_numbered_players_in_a_formula_are_refused(tutor):
    status, _, errors = tutor("solve", CASES / "numbered-players.toml")
    assert status == 2
    assert "'1' is a number. Name the players" in errors


def with_columns(names, model):
    return f"""method = "pdp"
        columns = {names}
        rows = [[1, 2, 3]]
        grid = {{ "{names[0]}" = [5] }}
        {model}"""


@pytest.mark.parametrize(
    "text",
    [
        'method="game"\nplayers=["A", "2"]\nworth="A + 2"',
        'method="kernel"\nplayers=[1, 2]\nworth="x1 + x2"',
        with_columns(["a", "2020", "2021"], 'model = "a + 2021 - 2020"'),
        with_columns(["a", "b", "a-b"], 'model = "2 * a-b"'),
        with_columns(["a", "b", "3"], 'tree = {split = "3 > a", yes.value = 1, no.value = 0}'),
    ],
)
def test_a_name_that_reads_as_arithmetic_is_refused(text):
    with pytest.raises(TutorError, match="Name the players or columns"):
        calculation(text)


def test_such_names_do_no_harm_outside_a_formula():
    game = calculation('method="game"\nplayers=[1, 2]\nworth={1 = 1, 2 = 3, "1,2" = 6}')
    assert list(game.values) == [2, 4]
    text = with_columns(["a", "floor area", "2"], 'model = "2.5*a + 12*floor_area"')
    assert calculation(text)["pd(a=5)"].value == 36.5


@pytest.mark.parametrize("key", ["B,A", "{A, B}", "AB", "a + b"])
def test_a_coalition_may_be_written_as_books_do(key):
    assert calculation(edited("taxi", '"A,B" = 12', f'"{key}" = 13'))["v(A,B)"].value == 13


@pytest.mark.parametrize(
    ("name", "old", "new", "message"),
    [
        ("taxi", '"A,C" = 42\n', "", 'worth: No worth is given for "A,C"'),
        ("taxi", '"A,C"', '"B,A"', 'same coalition as "A,B"'),
        ("taxi", '"A,C"', '"A,B"', "stands twice"),
        ("taxi", '"A,C"', '"A,D"', "\"A,D\": There is no player 'D'"),
        ("taxi", '"phi(A)"', '"phi(Z)"', "no player 'Z'"),
        ("taxi", '"phi(A)"', '"shap(A)"', "Steps here look like"),
        ("taxi", '"phi(B)"', '"phi( a )"', "answered twice"),
        ("taxi", '"phi(A)" = 2', '"phi(A)" = "two"', "phi(A)\": 'two' cannot be read"),
        ("taxi", '"phi(A)"', "phi(A)", "line 17"),
        ("taxi", '"1/6"', "1/6", "in quotes"),
        ("taxi", '"1/6"', "“1/6”", "straight quotes"),
        ("taxi", "method", "```toml\nmethod", "Delete the lines"),
        ("taxi", '"game"', '"gaem"', "Did you mean 'game'"),
        ("taxi", "players", "player", "Did you mean 'players'"),
        ("taxi", '"B", "C"]', '"B", "A"]', "stands twice"),
        ("glove", "[answers]", "", "belongs under"),
        ("glove", "min(A + B, C)", "A / B", "divides by zero at A = 0, B = 0"),
        ("glove", '"C"]', f'"C", {str(list(range(14)))[1:]}', "17 players"),
        ("importance", "[2, 3, 1, 1]", "[2, 3, 3, 1]", "shuffled, a: 2, 3, 3, 1 is not a shuffle"),
        ("importance", '"y"\n', '"z"\n', "target: There is no column 'z'"),
        ("shapley", "[2, 1, 0]", "[2, 1]", "row 3: It has 2 values"),
        ("shapley", "[2, 1, 0]", '[2, "one", 0]', "mixes numbers with words"),
        ("shapley", ", c = 1 }", " }", "instance: c must be given"),
        ("shapley", "model", "# model", "Give one model"),
        ("pdp", '"pd(a=3)"', '"pd(a=4)"', "not on the grid"),
        ("tree", "Y <= 80", "Z <= 80", "at 'Z'. There is no name 'Z'"),
        ("tree", "value = 60, samples = 1", "value = 60", "tree.no.no: samples must be given"),
        ("tree", "samples = 1 ", "samples = 0 ", "above 0"),
        ("tree", "[tree]\n", "[tree]\nsamples = 11\n", "add up to 10"),
        ("tree", "{ X = 130, Y = 65 }", "[" * 5000, "nests too deeply"),
    ],
    ids=lambda value: value[:20],
)
def test_bad_input_gets_its_place_and_a_remedy(name, old, new, message, tutor, tmp_path):
    (tmp_path / "p.toml").write_text(edited(name, old, new), encoding="utf-8")
    status, output, errors = tutor("verify", tmp_path / "p.toml")
    assert (status, output, errors.count("\n")) == (2, "", 1)
    assert "p.toml: " in errors
    assert message in errors


def test_a_file_with_only_blanks_is_no_pass(tutor, tmp_path):
    tutor("examples", "template", "-o", tmp_path)
    status, _, errors = tutor("verify", tmp_path / "template.toml")
    assert status == 2
    assert "no answers" in errors


def test_an_example_never_overwrites_a_file(tutor, tmp_path):
    (tmp_path / "taxi.toml").write_text("my work")
    assert tutor("examples", "taxi", "-o", tmp_path)[0] == 2
    assert (tmp_path / "taxi.toml").read_text() == "my work"
    assert "gloves" in tutor("examples")[1]


def test_a_wrong_answer_gives_status_1_and_the_working(tutor):
    status, output, _ = tutor("verify", EXAMPLES / "shapley-with-a-mistake.toml")
    assert status == 1
    assert "The first wrong step is weight(0)" in output
    assert "0! × 2! / 3!" in output


def form(method, **texts):
    typed = {field.label: field.example for field in problem_format(method).fields} | texts
    return read_problem(entries_from_form(method, typed)).calculation


@pytest.mark.parametrize(
    ("method", "texts", "step", "value"),
    [
        ("game", {}, "phi(C)", 35),
        ("game", {"Worth": "A + B + C >= 2"}, "phi(C)", Fraction(1, 3)),
        ("game", {"Players": "A B", "Worth": "v(A) = 1,5\nv(B)=0\nv(A,B) = 1,5"}, "phi(A)", 1.5),
        ("treeshap", {}, "phi(X)", 12.5),
        ("treeshap", {"Tree": "X <= 100\nno: 8 (3)\nyes: 4 1"}, "v()", 7),
        ("shapley", {}, "v(size)", 302.5),
        ("shapley", {"Table": "a;b\n1,5;2", "Model": "a*b", "Explain": "a=2,5, b=1"}, "v(a)", 5),
        ("pdp", {"Table": "size | garden\n:-- | --:\n1 | 0\n2 | 1"}, "pd(size=80)", 300),
        ("pdp", {"Table": "```\n|size|garden|\n|-|-|\n|1|1|\n```"}, "pd(size=80)", 340),
        ("pdp", {"Model": "size < 50\nyes: 1\nno: 2"}, "pd(size=80)", 2),
        ("importance", {}, "importance(size)", Fraction(140, 3)),
    ],
)
def test_a_problem_typed_into_the_form_is_understood(method, texts, step, value):
    assert form(method, **texts)[step].value == value


@pytest.mark.parametrize(
    ("tree", "message"),
    [("X <= 1\n3 4", "two branches"), ("3 4\n5 6", "complete before"), (" ", "still empty")],
)
def test_a_faulty_tree_in_the_form_is_explained(tree, message):
    with pytest.raises(TutorError, match=f"Tree: .*{message}"):
        form("treeshap", Tree=tree)
