"""Long working is printed as it is made, and working past the limit is refused at once."""

import json
import sys
import tracemalloc

import numpy as np
import pytest

from iml_tutor.cli import output
from iml_tutor.cli.commands import run
from iml_tutor.core.errors import TutorError
from iml_tutor.exercises.solution import solution
from iml_tutor.methods.importance.calculation import Importance
from iml_tutor.methods.pdp.calculation import PartialDependence
from iml_tutor.methods.registry import METHODS, library_check, views_of
from iml_tutor.render.blocks.opened import opened
from iml_tutor.render.export.as_json import results_json
from iml_tutor.render.export.as_markdown import markdown
from iml_tutor.render.working_size import PRINTED, refuse_long_list, refuse_long_solution
from iml_tutor.study import Study
from tests.methods.planting import STUDY
from tests.support import cases_of, each_case, explain, table_of, text_of


def worked(method, name):
    study, options = cases_of(method).WORKINGS[name]
    return explain(method, study, **options)


def amount_of(calculation, detail):
    return views_of(calculation).working_size(calculation, detail)


@pytest.mark.parametrize("method", METHODS)
def test_every_method_is_tried_here(method):
    assert {worked(method, name).method for name in cases_of(method).WORKINGS} == {method}


@pytest.mark.parametrize("detail", ["all", "summary", "none"])
@pytest.mark.parametrize(("method", "name"), each_case("WORKINGS"))
def test_the_reckoned_amount_is_the_real_one_and_json_names_each_step_once(method, name, detail):
    calculation = worked(method, name)
    steps = list(calculation.steps(detail))
    assert amount_of(calculation, detail).steps == pytest.approx(len(steps), abs=30)
    words = views_of(calculation).in_words(calculation)
    text = "".join(results_json(calculation, detail, [], words, {"Row": "ä"}, exact=True))
    assert json.loads(text)["values"] == {step.id: float(step.value) for step in steps}
    assert text == json.dumps(json.loads(text), indent=1) + "\n"


@pytest.mark.parametrize(("method", "name"), [("shapley", "coalitions"), ("importance", "r2")])
def test_printing_by_sections_changes_nothing(method, name, capsys, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    blocks = solution(worked(method, name), "all")
    for form, whole in [("text", text_of(blocks) + "\n\n"), ("markdown", markdown(blocks))]:
        output.Output(form, None, None, check=False).print(iter(blocks))
        assert capsys.readouterr().out == whole


@pytest.mark.parametrize(
    ("command", "remedy"),
    [
        ("importance --repeats 1000 --steps all --format json", "fewer repeats"),
        ("importance --repeats 1000 --steps all --format markdown", "fewer repeats"),
        ("importance --repeats 1000 --steps all", "fewer repeats"),
        ("pdp temp humidity --grid 100 --steps all", "smaller background or grid"),
    ],
)
def test_too_much_is_refused_before_any_work(command, remedy, tutor, monkeypatch):
    monkeypatch.delattr(Importance, "predictions")
    status, printed, errors = tutor(*command.split(), "--model", "tree")
    assert (status, printed) == (2, "")
    assert f"the limit is {PRINTED.steps}" in errors
    assert remedy in errors


def test_only_what_is_printed_counts(tutor, monkeypatch):
    monkeypatch.setattr(output, "PRINTED", PRINTED._replace(steps=100))
    curves = ["pdp", "temp", "--ice", "--model", "tree", "--no-check", "--at", "5,20"]
    assert tutor(*curves)[0] == 0
    assert tutor(*curves, "--steps", "all", "--open", "pd(temp=5)", "--format", "json")[0] == 0
    assert "no ICE curves" in tutor(*curves, "--format", "json")[2]


def test_the_cells_of_a_wide_table_count():
    wide = table_of([range(500)] * 100, names=[f"x{n}" for n in range(500)])
    dependence = PartialDependence(None, wide, [0], [np.arange(1000)])
    refuse_long_list(amount_of(dependence, "all"), PRINTED)
    with pytest.raises(TutorError, match="smaller background"):
        refuse_long_solution(amount_of(dependence, "all"), "all", PRINTED)


def test_all_the_working_of_the_usual_commands_is_within_the_limit():
    bikes = Study("tree")
    for calculation in [
        explain("importance", bikes, repeats=100),
        explain("pdp", bikes, forced=["temp"], grid=100, ice=True),
        explain("pdp", bikes, forced=["temp", "humidity"]),
        explain("interactions", bikes),
        explain("sampling", bikes, samples=10_000),
    ]:
        refuse_long_list(amount_of(calculation, "all"), PRINTED)
        refuse_long_solution(amount_of(calculation, "all"), "all", PRINTED)


class Sink:
    encoding = "utf-8"
    write = staticmethod(len)

    def flush(self):
        pass


def peak_bytes(*arguments):
    tracemalloc.start()
    try:
        assert run(list(map(str, arguments))) == 0
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("form", ["json", "markdown", "text"])
def test_memory_does_not_grow_with_what_is_printed(form, monkeypatch):
    monkeypatch.setattr(sys, "stdout", Sink())
    command = ["importance", "--model", "tree", "--features", "temp", "--steps", "all"]
    command += ["--no-check", "--format", form, "--repeats"]
    run([*command, "1"])  # the imports and the model are not to count
    growth = peak_bytes(*command, 24) - peak_bytes(*command, 6)
    assert growth / (18 * 183) < 400  # bytes for each added row; its two steps take 4,000


def test_a_check_of_curves_and_an_opened_step_keep_no_steps():
    curves, line = explain("pdp", STUDY, forced=["temp"], ice=True), explain("surrogate", STUDY)
    library_check(explain("pdp", STUDY, forced=["temp"], grid=2))  # the imports are not to count
    middle = line["middle"]
    tracemalloc.start()
    kept = library_check(curves), opened(middle)
    size = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    assert size < 100 * len(kept[0].ours)
