"""What `shapley --all-rows` does."""

from pathlib import Path
from typing import Any

from iml_tutor.cli.output import Output
from iml_tutor.cli.terminal import progress_shown
from iml_tutor.display.all_rows import all_rows_working
from iml_tutor.display.as_csv import SHAPLEY_CSV, shapley_csv
from iml_tutor.display.setting import setting
from iml_tutor.display.text import Facts, Heading
from iml_tutor.saving import reserve
from iml_tutor.study import Study


def show_all_rows(
    study: Study,
    output: Output,
    plotted: str | None,
    colour: str | None,
    path: Path | None,
    *,
    force: bool,
    **settings: Any,
) -> int:
    save = reserve(path, SHAPLEY_CSV, study.inputs, force=force) if path else None
    with progress_shown():
        result = study.all_rows(**settings)
    for name in filter(None, [plotted, colour]):
        result.game.player(name)  # a typo must not wait for all the work
    title, facts = setting(result, study)
    if save:
        with progress_shown():
            save(shapley_csv(result))
        facts["Saved"] = str(path)
    opening = [Heading(title, top=True), Facts(facts)]
    return output.show(
        result,
        opening,
        facts,
        working=lambda detail: all_rows_working(result, detail, plotted, colour),
    )
