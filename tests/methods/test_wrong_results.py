"""Each check must see a wrong result. Every fault is one that such code is known to have."""

import pytest

from iml_tutor.course.recipes import LESSON_METHODS
from iml_tutor.methods.registry import METHODS
from tests.support import cases_of, each_case

NEVER_CHECKED = ("sampling", "summary")


@pytest.mark.parametrize("method", [name for name in LESSON_METHODS if name not in NEVER_CHECKED])
def test_every_check_has_its_faults(method):
    assert cases_of(method).FAULTS


@pytest.mark.parametrize("method", METHODS)
def test_a_right_result_agrees(method, tutor_json):
    checks = tutor_json(*cases_of(method).COMMAND)["checks"]
    expected = "skipped" if method in NEVER_CHECKED else "agrees"
    assert {check["status"] for check in checks} == {expected}


@pytest.mark.parametrize(("method", "fault"), each_case("FAULTS"))
def test_a_wrong_result_disagrees(method, fault, tutor_json, monkeypatch):
    cases = cases_of(method)
    cases.FAULTS[fault](monkeypatch)
    assert tutor_json(*cases.COMMAND, status=1)["checks"][0]["status"] == "disagrees"


@pytest.mark.parametrize("form", ["text", "markdown"])
@pytest.mark.parametrize(
    ("method", "fault"), [("ale", "not centred"), ("counterfactual", "nothing found")]
)
def test_a_reader_is_told_so(method, fault, form, tutor, monkeypatch):
    cases = cases_of(method)
    cases.FAULTS[fault](monkeypatch)
    status, output, _ = tutor(*cases.COMMAND, "--format", form)
    assert status == 1
    assert "disagrees" in output
