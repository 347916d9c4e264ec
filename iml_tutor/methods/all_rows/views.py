"""What the Shapley values of all rows look like in each interface."""

from typing import TYPE_CHECKING

from iml_tutor.core.option_texts import command_line
from iml_tutor.core.steps import Detail
from iml_tutor.methods.all_rows.as_csv import SHAPLEY_CSV, shapley_csv
from iml_tutor.methods.all_rows.beeswarm import beeswarm
from iml_tutor.methods.all_rows.calculation import AllRows
from iml_tutor.methods.all_rows.charts import dependence_plot, players_to_plot, two_importances
from iml_tutor.methods.all_rows.report_section import add_shapley_values
from iml_tutor.methods.importance.tables import about_scored_rows
from iml_tutor.methods.parts import Views
from iml_tutor.render.amounts import Amount
from iml_tutor.render.blocks.listing import Head, Listing
from iml_tutor.render.blocks.text import Advice, Heading, Paragraph, faint, number
from iml_tutor.render.cells import Block, CellOrText, Frames
from iml_tutor.render.facts import about
from iml_tutor.render.scene import Show
from iml_tutor.study import Study

if TYPE_CHECKING:
    import pandas as pd


PLAYERS_PER_TABLE = 5


def values_listing(result: AllRows, players: range) -> Listing:
    def row(index: int) -> list[CellOrText]:
        return [faint(result.table.labels[index]), *(number(result.phi(p, index)) for p in players)]

    heads = [Head("phi", left=True), *(Head(result.names[player]) for player in players)]
    return Listing(heads, len(result.table), row)


def working(result: AllRows, detail: Detail) -> list[Block]:
    player, second = players_to_plot(result, result.plotted, result.coloured_by)
    blocks: list[Block] = [
        Paragraph("Every row starts from the base value ", number(result.base), ".")
    ]
    if detail == "all":
        blocks.append(Heading(f"The Shapley values of all {result.table.size}"))
        for start in result.players[::PLAYERS_PER_TABLE]:
            blocks.append(values_listing(result, result.players[start : start + PLAYERS_PER_TABLE]))
    elif detail == "summary":
        top = result.mean_abs_phi(result.ranking[0])
        fold = (
            f"Folded away: {result.values.size} Shapley values. Add --steps all to print them, "
            f"-o FILE.csv to save them, or --open {command_line([top.id])} for one player's."
        )
        blocks.append(Advice(fold))
    return [
        *blocks,
        Heading(
            "Two kinds of importance: moving the prediction, and lowering the error"
            if result.importance
            else "Shapley importance: the mean size of phi"
        ),
        two_importances(result),
        Heading("Beeswarm: where each player's Shapley values lie"),
        beeswarm(result),
        Heading(f"Dependence plot of {result.names[player]}"),
        *dependence_plot(result, player, second),
    ]


def heading(result: AllRows, study: Study) -> tuple[str, dict[str, str]]:
    facts = about(study) | {"Game": result.game.title}
    if result.importance:
        facts["Shuffled on"] = about_scored_rows(result.importance, study)
    which = "all" if len(result.table) == len(study.table) else "a sample of"
    return f"Shapley values for {which} {result.table.size}", facts


def values(result: AllRows, index: "pd.Index") -> "pd.DataFrame":
    import pandas as pd

    rows = index[[int(label) - 1 for label in result.table.labels]]
    return pd.DataFrame(result.values, rows, list(result.names))


def amount(result: AllRows, detail: Detail) -> Amount:
    return Amount(len(result.table) * len(result.players) * (detail != "none"), "fewer rows")


def show_importances(result: AllRows, show: Show) -> Frames:
    return [[two_importances(result)]]


def show_beeswarm(result: AllRows, show: Show) -> Frames:
    return [[beeswarm(result)]]


def show_dependence_plot(result: AllRows, show: Show) -> Frames:
    chosen = (
        None if name is None else result.game.player(name) for name in (show.feature, show.colour)
    )
    player, second = players_to_plot(result, *chosen)
    return [dependence_plot(result, player, second if show.colour else None)]


VIEWS = Views(
    heading,
    working,
    amount,
    lambda result: [two_importances(result)],
    values,
    saved=(SHAPLEY_CSV, shapley_csv),
    add_to_report=add_shapley_values,
)
SCENES = [show_importances, show_beeswarm, show_dependence_plot]
SOURCE = {"all-rows": [AllRows.mean_abs_phi]}
