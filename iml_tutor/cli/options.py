"""The options that several commands share. Nothing heavy is imported here: --help must be quick."""

from collections.abc import Callable
from functools import wraps
from inspect import signature
from pathlib import Path
from typing import Any

from click import option

from iml_tutor.phrases import changed_values, named_groups

Command = Callable[..., int]

groups = option(
    "--group",
    "groups",
    metavar="NAME=A,B",
    multiple=True,
    callback=lambda context, parameter, texts: named_groups(texts),
    help="Treat these columns as one. May be repeated.",
)
background = option(
    "--background",
    metavar="N|all",
    help="How many training rows to average over.  [default: all, or 1000 of more]",
)
row = option(
    "--row", metavar="ID", help="A date; in your table, a number.  [default: 2011-09-07; 1]"
)
changes = option(
    "--set",
    "changes",
    metavar="A=V",
    multiple=True,
    callback=lambda context, parameter, texts: changed_values(texts),
    help="Change one of the row's values first. May be repeated.",
)
course = option("--course", "folder", metavar="DIR", type=Path, help="A folder of other lessons.")
by = option("--by", metavar="VIEW", help="Work by coalitions or by orderings.")
loss = option(
    "--loss",
    metavar="NAME",
    help="mae, mse, r2 (drop in R²), brier, log-loss or error.  [default: mae; brier for classes]",
)
repeats = option("--repeats", metavar="N", default=5, help="Shuffles for each feature.")
force = option("--force", is_flag=True, help="Let --output replace a file that it would not.")
no_check = option("--no-check", is_flag=True, help="Skip the check against the library.")
form = option("--format", "form", metavar="KIND", default="text", help="text, json or markdown.")


def with_study(command: Command) -> Command:
    """Adds the options that choose data and model, and hands the command a `study`."""

    @option(
        "--data",
        metavar="FILE",
        type=Path,
        help="Your table: CSV, TSV or xlsx. Or wolves, or loans.",
    )
    @option("--target", metavar="COLUMN", help="The column of your table to predict.")
    @option(
        "--model",
        metavar="NAME",
        default="forest",
        help="forest, linear, tree, boosting, neural; FILE.py:function; or FILE.joblib.",
    )
    @option("--trust", is_flag=True, help="Load a saved model, which can run code.")
    @option("--features", metavar="A,B,...", help="Use these columns only.")
    @option("--exclude", metavar="A,B,...", help="Use all columns but these.")
    @option("--categories", metavar="A,B,...", help="Read these columns' numbers as categories.")
    @option("--task", metavar="KIND", help="regression or classification.  [default: as it looks]")
    @option("--class", "class_label", metavar="LABEL", help="Whose probability is explained.")
    @option("--test-size", metavar="F", default=0.25, help="Share of rows held out from training.")
    @option("--seed", metavar="N", default=0, help="The same seed gives the same output.")
    @wraps(command)
    def run(**given: Any) -> int:
        from iml_tutor.cli.opening import open_study

        wanted = {name: given.pop(name) for name in signature(open_study).parameters}
        return command(study=open_study(**wanted), **given)

    return run


def with_output(command: Command) -> Command:
    """Adds the options that choose what is printed, and hands the command an `output`."""

    @option(
        "--steps",
        metavar="AMOUNT",
        help="Working to print: all, summary or none.  [default: all if hand-sized, else summary]",
    )
    @option(
        "--open",
        "step_id",
        metavar="ID",
        help='Print only what one number, such as "phi(temp)", is made from.',
    )
    @no_check
    @form
    @wraps(command)
    def run(
        steps: str | None, step_id: str | None, no_check: bool, form: str, **others: Any
    ) -> int:
        from iml_tutor.cli.output import Output

        return command(output=Output(form, steps, step_id, check=not no_check), **others)

    return run
