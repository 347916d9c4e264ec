"""The Python function that writes a report."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from iml_tutor.api.arguments import study_of, validated
from iml_tutor.core.shared_options import Background, Groups
from iml_tutor.reference.check import Check
from iml_tutor.reporting.options import REPORT_OPTIONS
from iml_tutor.reporting.page import make_report
from iml_tutor.reporting.report_file import reserve_report


def report(
    data: pd.DataFrame,
    model: Any,
    path: str | Path,
    *,
    loss: str | None = None,
    repeats: int = 5,
    groups: Groups | None = None,
    background: Background = None,
    check: bool = True,
    force: bool = False,
    target: Any = None,
    features: Sequence[str] | None = None,
    exclude: Sequence[str] = (),
    task: str | None = None,
    class_label: object = None,
    test_size: float = 0.25,
    seed: int = 0,
) -> list[Check]:
    """Writes all methods as one HTML page, and returns its library checks."""
    arguments = dict(locals())
    save, study = reserve_report(Path(path), force=force), study_of(arguments)
    options = validated({o.name: arguments[o.name] for o in REPORT_OPTIONS}, REPORT_OPTIONS)
    made = make_report(study, check=check, **options)
    save(made.html)
    return made.checks
