"""How time and memory grow, on made-up tables (Friedman's first function). Each case runs alone."""

import json
import sys
from collections.abc import Iterator

from benchmarks.timing import Row, duration, timed, timed_process

SIZES = [(730, 10), (7300, 10), (730, 16)]
BACKGROUND = 730


def measure() -> Iterator[Row]:
    runs = [timed_process([sys.executable, "-m", __name__, str(r), str(f)]) for r, f in SIZES]
    figures = [json.loads(run.result) for run in runs]
    yield "Work", *(f"{rows} rows, {features} features" for rows, features in SIZES)
    for work, first in figures[0].items():
        yield (
            work,
            duration(first),
            *(f"{duration(f[work])}, {f[work] / first:.1f}×" for f in figures[1:]),
        )
    yield "Peak memory", *(f"{run.megabytes:.0f} MB" for run in runs)


def one_case(rows: int, features: int) -> dict[str, float]:
    from sklearn.datasets import make_friedman1

    from benchmarks.in_process import importance, numbers_table, one_row
    from iml_tutor.data.grids import even_grid
    from iml_tutor.data.groups import grouped
    from iml_tutor.models.builtin import train
    from iml_tutor.models.fitted import fitted

    table = numbers_table(*make_friedman1(rows, features, noise=1, random_state=0))
    few, groups = table.with_rows(range(BACKGROUND)), grouped(table)
    pipeline, linear = train("forest", table, 0), fitted(train("linear", table, 0), table)
    works = {
        f"One row, {BACKGROUND} background rows": lambda model: one_row(model, table, 0, few),
        "One row, all rows as background": lambda model: one_row(model, table, 0),
        f"{BACKGROUND} rows, {BACKGROUND} background rows": lambda model: model.shapley_shortcut(
            few.codes, few.codes, groups
        ),
        "PDP, 100 points, all rows": lambda model: model.grid_means(
            table.codes, [0], [even_grid(table, 0, 100)]
        ),
        "Importance, all rows": lambda model: importance(model, table),
        "One row, `linear`, all rows as background": lambda _: one_row(linear, table, 0),
    }
    return {
        name: timed(lambda work=work: work(fitted(pipeline, table))).seconds
        for name, work in works.items()
    }


if __name__ == "__main__":
    print(json.dumps(one_case(*map(int, sys.argv[1:]))))
