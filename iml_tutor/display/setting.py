"""What a result is about: the data, the model, the rows and the game, said before any number."""

from collections.abc import Sequence

import numpy as np

from iml_tutor.data.suspects import giveaways
from iml_tutor.data.table import Table
from iml_tutor.display.counterfactuals import search_facts
from iml_tutor.methods.ale import Ale
from iml_tutor.methods.all_rows import AllRows
from iml_tutor.methods.counterfactual import Counterfactuals
from iml_tutor.methods.dependence import Dependence
from iml_tutor.methods.global_surrogate import GlobalSurrogate
from iml_tutor.methods.importance import Importance
from iml_tutor.methods.interactions import Interactions
from iml_tutor.methods.prediction_games import PredictionGame
from iml_tutor.methods.shapley import Shapley
from iml_tutor.methods.surrogate import LocalSurrogate
from iml_tutor.models.names import title_of
from iml_tutor.notation import counted
from iml_tutor.steps import Calculation
from iml_tutor.subject import Subject

MOST_NAMES_LISTED = 8


def setting(calculation: Calculation, subject: Subject) -> tuple[str, dict[str, str]]:
    """A title, and labelled facts."""
    reads_all_classes = isinstance(calculation, Importance) and calculation.loss.reads
    facts = about(subject, one_class=not reads_all_classes)
    noun = subject.table.row_noun

    def named(row: Table) -> str:
        facts[noun.capitalize()] = about_row(row, subject)
        return f"{f'{noun} ' * (noun != 'day')}{row.labels[0]}"

    def averaged_over(rows: Table) -> None:
        facts["Background"] = rows.size + (" of training" if not subject.given else "")

    match calculation:
        case Shapley(game=PredictionGame() as game) | Interactions(game=PredictionGame() as game):
            title = f"{_kind_of_values(calculation)} for {named(game.explained)}"
            facts["Players"] = "; ".join(map(game.label, range(len(game.players))))
            facts["Game"] = game.title
        case AllRows(table=rows):
            facts["Game"] = calculation.game.title
            if calculation.importance:
                facts["Shuffled on"] = scored_rows(calculation.importance, subject)
            which = "all" if len(rows) == len(subject.table) else "a sample of"
            title = f"Shapley values for {which} {rows.size}"
        case Importance():
            title, facts["Scored on"] = "Permutation importance", scored_rows(calculation, subject)
        case Dependence():
            title = f"Partial dependence on {' and '.join(calculation.names)}"
            averaged_over(calculation.background)
        case Ale():
            title = f"Accumulated local effects of {calculation.feature.name}"
            averaged_over(calculation.table)
        case GlobalSurrogate():
            title = f"A global surrogate tree of depth {calculation.depth}"
            averaged_over(calculation.table)
        case LocalSurrogate():
            title = f"A local surrogate, estimated around {named(calculation.explained)}"
        case Counterfactuals():
            title = f"Counterfactuals for {named(calculation.explained)}"
    if note := gaps_left_out(calculation, subject):
        facts["Gaps"] = note
    return title, facts | search_facts(calculation)


def gaps_left_out(calculation: Calculation, subject: Subject) -> str:
    """For the methods that move along numbers, and so have no place for a gap."""
    table = subject.training
    names = [
        n for n, codes in zip(table.names, table.codes.T, strict=True) if np.isnan(codes).any()
    ]
    if isinstance(calculation, Ale) and (name := calculation.feature.name) in names:
        return (
            f"A gap lies in no interval, so ALE leaves out the {table.row_noun}s without {name}. "
            "Its partial dependence shows what a gap does."
        )
    if isinstance(calculation, LocalSurrogate) and names:
        return f"No sample has a gap in {some_of(names)}, so no slope shows what such a gap does."
    return ""


def _kind_of_values(calculation: Calculation) -> str:
    if isinstance(calculation, Shapley):
        return "Estimated Shapley values" if calculation.is_estimate else "Shapley values"
    return "Shapley interaction values"


def about(subject: Subject, *, one_class: bool = True) -> dict[str, str]:
    table, facts = subject.table, about_data(subject)
    if subject.given:
        facts["Model"] = subject.given.title
    else:
        training, held_out = subject.training, subject.held_out
        title = title_of(subject.model_name, len(training), for_classes=bool(table.classes))
        facts["Model"] = (
            f"{title}, trained on {training.size} ({len(held_out) or 'none'} held out) "
            f"with {counted(len(table.columns), 'feature')}, seed {subject.seed}"
        )
    target = "" if table.target is None else f" of {table.target_name}"
    if table.classes:
        facts["Task"] = f"classification{target} into {some_of(table.classes)}"
        if one_class:
            explained = table.classes[subject.explained_class() or 0]
            facts["Task"] += f"; a prediction is the probability of {explained}"
    elif subject.data.is_own:
        facts["Task"] = f"regression{target}"
    return facts


def about_data(subject: Subject) -> dict[str, str]:
    """What was read from a user's table, and what they should know about it."""
    data, table = subject.data, subject.table
    if not data.is_own:
        return {"Data": data.name} if data.arguments else {}
    gaps = [
        column.name
        for column, codes in zip(table.columns, table.codes.T, strict=True)
        if column.is_gap(codes).any()
    ]
    lists = {
        "categories": [column.name for column in table.columns if column.categories],
        "dates": [column.name for column in table.columns if column.is_date],
        "gaps in": gaps,
        "left out": [f"{name} ({reason})" for name, reason in subject.left_out.items()],
    }
    parts = [f"{data.name}: {table.size}, {counted(len(table.columns), 'feature')}"]
    parts += [f"{title}: {some_of(names)}" for title, names in lists.items() if names]
    if table.target is not None and (blank := int(np.isnan(table.target).sum())):
        parts.append(
            f"{counted(blank, 'row')} without {table.target_name}, not trained or scored on"
        )
    facts = {"Data": "; ".join(parts)}
    if notes := [note for column, note in data.notes if column in (None, *table.names)]:
        facts["Note"] = " ".join(notes[:MOST_NAMES_LISTED])
    if telling := giveaways(table):
        facts["Warning"] = (
            f"{table.target_name} follows exactly from {' and '.join(telling)}. If that is not "
            "known when you predict, it gives the target away: leave it out with --features."
        )
    return facts


def some_of(names: Sequence[str]) -> str:
    more = len(names) - MOST_NAMES_LISTED
    return ", ".join(names[:MOST_NAMES_LISTED]) + (f" and {more} more" if more > 0 else "")


def about_row(row: Table, subject: Subject) -> str:
    label = row.labels[0]
    if label.endswith("*"):
        return f"{label} (* with values changed, so it has no true value)"
    if row.target is None or np.isnan(row.target[0]):
        return f"{label}, with no true value"
    seen = " (trained on)" if label in subject.training.labels else " (held out)"
    return f"{label}{'' if subject.given else seen}, true value {row.target_text(0)}"


def scored_rows(importance: Importance, subject: Subject) -> str:
    if subject.given:
        return f"{importance.table.size}; if the model was trained on them, that flatters it"
    if importance.table.labels == subject.held_out.labels:
        return f"the {importance.table.size} held out from training"
    return f"its {importance.table.size} of training, which flatters the model"
