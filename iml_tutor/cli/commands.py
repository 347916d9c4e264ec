"""The commands and their options. Each imports what it needs when it runs."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click
from click import argument, option

from iml_tutor.cli import options
from iml_tutor.cli.classroom import fill, grade, serve, worksheet
from iml_tutor.cli.course import course
from iml_tutor.cli.destination import with_destination
from iml_tutor.cli.further import ale, counterfactual, surrogate
from iml_tutor.cli.launch import open_app
from iml_tutor.cli.terminal import complain, print_blocks, progress_shown, use_stand_ins
from iml_tutor.errors import TutorError, choose
from iml_tutor.phrases import listed
from iml_tutor.saving import reserve_report

if TYPE_CHECKING:
    from iml_tutor.cli.output import Output
    from iml_tutor.steps import Calculation
    from iml_tutor.study import Study
Groups = dict[str, tuple[str, ...]]
INTERRUPTED = 130


@click.group(
    invoke_without_command=True,
    context_settings={"help_option_names": ["-h", "--help"], "show_default": True},
)
@click.version_option(package_name="iml-tutor", message="%(prog)s %(version)s")
@options.course
@click.pass_context
def tutor(context: click.Context, folder: Path | None) -> int | None:
    """See how machine-learning models are explained, step by step.

    Without a command, the lessons open where you left off.
    """
    return None if context.invoked_subcommand else open_app(folder=folder)


for command in (ale, surrogate, counterfactual, course, worksheet, grade, serve, fill):
    tutor.add_command(command)


def run(arguments: Sequence[str]) -> int:
    """Exit status: 0 fine, 1 a wrong answer or a library that disagrees, 2 bad input."""
    use_stand_ins()
    try:
        return int(tutor.main(arguments, "iml-tutor", standalone_mode=False) or 0)
    except SystemExit as leaving:
        return int(leaving.code or 0)
    except click.Abort:
        return INTERRUPTED
    except click.ClickException as error:
        complain(f"{error.format_message()} See --help.")
    except TutorError as error:
        complain(str(error))
    return 2


@tutor.command(short_help="Exact Shapley values of a prediction, step by step.")
@options.row
@options.changes
@option(
    "--method", metavar="NAME", default="exact", help="exact; or to estimate, sampling or kernel."
)
@option("--samples", metavar="N", type=int, help="Orderings, or coalitions.  [default: 100; 2048]")
@option("--interactions", is_flag=True, help="What each pair of players adds together.")
@options.by
@option(
    "--game",
    metavar="NAME",
    default="background",
    help="What stands in for absent features: background, or tree-path (Tree SHAP).",
)
@options.groups
@options.background
@option("--all-rows", is_flag=True, help="Explain every row, and summarise.")
@option("--most-rows", metavar="N", type=int, help="With --all-rows: explain a sample of N.")
@option("--plot", metavar="FEATURE", help="With --all-rows: the dependence plot's feature.")
@option("--colour", "--color", metavar="FEATURE", help="With --all-rows: what colours that plot.")
@with_destination(metavar="FILE.csv", help="With --all-rows: save them.")
@options.with_study
@options.with_output
def shapley(
    study: "Study",
    output: "Output",
    row: str | None,
    changes: dict[str, str],
    by: str | None,
    method: str,
    samples: int | None,
    interactions: bool,
    all_rows: bool,
    most_rows: int | None,
    plot: str | None,
    colour: str | None,
    path: Path | None,
    force: bool,
    **game: Any,
) -> int:
    """Exact Shapley values of one prediction, with each marginal contribution."""
    from iml_tutor.further import estimate
    from iml_tutor.methods.interactions import Interactions

    is_exact = choose(method, ["exact", "sampling", "kernel"], "method") == "exact"
    if not is_exact and (all_rows or by or interactions or game.pop("game") != "background"):
        raise TutorError("--all-rows, --by, --game and --interactions are exact. Drop --method.")
    if is_exact and samples is not None:
        raise TutorError("--samples is for an estimate. Add --method sampling or --method kernel.")

    def calculate() -> "Calculation":
        if not is_exact:
            return estimate(study, method, row, samples=samples, changes=changes, **game)
        values = study.shapley(row, changes=changes, by=by, **game)
        return Interactions(values) if interactions else values

    if not all_rows:
        if plot or colour or path or most_rows:
            raise TutorError(
                "--plot, --colour, --most-rows and --output go with --all-rows. Add it."
            )
        return output.explain(study, calculate)
    if row or by or changes or interactions:
        raise TutorError("--row, --set, --by and --interactions are for one row. Drop --all-rows.")

    from iml_tutor.cli.all_rows import show_all_rows

    return show_all_rows(
        study, output, plot, colour, path, force=force, most_rows=most_rows, **game
    )


@tutor.command(short_help="Permutation importance: shuffle a column, and score.")
@options.loss
@options.repeats
@option("--on", metavar="test|train", help="The rows to score.  [default: the held-out]")
@options.groups
@options.with_study
@options.with_output
def importance(
    study: "Study", output: "Output", loss: str | None, repeats: int, on: str | None, groups: Groups
) -> int:
    """Permutation importance: how much worse the model does with a column shuffled."""
    return output.explain(
        study, lambda: study.importance(loss=loss, repeats=repeats, on=on, groups=groups)
    )


@tutor.command(short_help="Partial dependence: force a value, predict, average.")
@argument("forced", metavar="FEATURE [FEATURE]", nargs=-1, required=True)
@option("--grid", metavar="N", type=int, help="Points a feature.  [default: 20; with two, 10]")
@option("--at", metavar="V,V,...", multiple=True, help="Force these values; again for the second.")
@option("--ice", is_flag=True, help="Show single rows' curves too.")
@option("--row", metavar="ID", help="Show this row's own curve too.")
@options.changes
@options.background
@options.with_study
@options.with_output
def pdp(
    study: "Study",
    output: "Output",
    forced: Sequence[str],
    grid: int | None,
    at: Sequence[str],
    **others: Any,
) -> int:
    """Partial dependence: force a value in every row, predict, average."""
    values = [listed(text) for text in at]
    return output.explain(study, lambda: study.pdp(forced, grid=grid, at=values, **others))


@tutor.command(short_help="All methods on one model, as one HTML page.")
@with_destination(metavar="FILE.html", default="report.html")
@options.loss
@options.repeats
@options.groups
@options.background
@options.no_check
@options.with_study
def report(study: "Study", path: Path, force: bool, no_check: bool, **settings: Any) -> int:
    """Write one self-contained page: errors, importance, PDPs, Shapley values, library checks."""
    from iml_tutor.display.setting import about
    from iml_tutor.display.text import Facts
    from iml_tutor.reporting import make_report

    save = reserve_report(path, study.inputs, force=force)
    with progress_shown():
        made = make_report(study, check=not no_check, **settings)
    save(made.html)
    verdicts = Counter(check.status for check in made.checks)
    checks = ", ".join(f"{status}: {count}" for status, count in verdicts.items()) or "none"
    print_blocks([Facts(about(study) | {"Checks": checks, "Saved": str(path)})])
    return int("disagrees" in verdicts)


@tutor.command(short_help="Change the day, the model or a value, and watch.")
@options.row
@options.changes
@options.groups
@options.background
@options.with_study
def lab(study: "Study", **settings: Any) -> int:
    """Open the lab: change the day, the model or a value, and see each method follow."""
    from iml_tutor.lab import Experiment

    return open_app("lab", experiment=Experiment(study, **settings))


@tutor.command(short_help="Fresh problems to work by hand, marked step by step.")
@option("--topic", metavar="NAME", help="importance, pdp, game, shapley or treeshap.")
@option("--level", metavar="N", type=click.IntRange(1, 3), default=1, help="From 1 to 3.")
@option("--seed", metavar="N", type=int, help="The same seed gives the same problems.")
def practice(topic: str | None, level: int, seed: int | None) -> int:
    """Practise on fresh problems. Without a topic, a menu opens."""
    from iml_tutor.exercises.practice.topics import TOPICS

    topic = topic and choose(topic, list(TOPICS), "topic")
    return open_app("practice", topic=topic, level=level, seed=seed)


@tutor.command(short_help="The worked solution of a problem file.")
@argument("file", type=Path)
@options.by
@options.with_output
def solve(output: "Output", file: Path, by: str | None) -> int:
    """The worked solution of a problem file, in exact fractions. See `examples` for files."""
    from iml_tutor.cli import problems

    return problems.solve(file, by, output)


@tutor.command(short_help="Mark a hand calculation, and find the first wrong step.")
@argument("file", type=Path, required=False)
@options.form
def verify(file: Path | None, form: str) -> int:
    """Mark the hand calculation in a problem file: the first wrong step, and its cause.

    Without a file, the app asks for the problem and the answers.
    """
    if file is None:
        return open_app("verify")

    from iml_tutor.cli import problems

    return problems.verify(file, form)


@tutor.command(short_help="List the example problem files, or copy one out.")
@argument("name", required=False)
@with_destination(metavar="PATH", help="Where to.  [default: NAME.toml, here]")
def examples(name: str | None, path: Path | None, force: bool) -> int:
    """List the example problem files, or copy one out to work on."""
    from iml_tutor.cli import problems

    return problems.examples(name, path, force=force)
