import shutil
from pathlib import Path

from iml_tutor.classroom.answer_key import read_key

RELEASED_WEEK = Path(__file__).parents[1] / "released/79491e5/week"


def test_a_latecomer_leaves_the_others_the_problems_that_an_earlier_release_drew(tutor, tmp_path):
    folder = shutil.copytree(RELEASED_WEEK, tmp_path / "week")
    before = read_key(folder)
    options = "--count", len(before.papers) + 1, "--seed", before.seed, "--level", before.level
    assert tutor("worksheet", *options, "-o", folder)[0] == 0
    assert read_key(folder).papers[:-1] == before.papers
