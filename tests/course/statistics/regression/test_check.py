import pytest

from iml_tutor.course import results
from tests.course.statistics.regression.cases import FAULTS

LESSON = """+++
id = "line"
title = "A line"

[calculations.line]
method = "regression"
features = ["season", "workingday", "temp", "windspeed"]
+++

## Does scikit-learn agree?

```show
view = "check"
of = "line"
```
"""


@pytest.mark.parametrize("fault", FAULTS)
def test_a_wrong_regression_fails_its_lesson(fault, tutor, tmp_path, monkeypatch):
    monkeypatch.setattr(results, "_calculated", results._calculated.__wrapped__)  # no cache
    (tmp_path / "01-line.md").write_text(LESSON)
    assert tutor("course", "lint", tmp_path)[0] == 0
    FAULTS[fault](monkeypatch)
    status, output, _ = tutor("course", "lint", tmp_path)
    assert status == 1
    assert "disagrees" in output
