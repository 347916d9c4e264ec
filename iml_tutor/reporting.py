"""All methods on one model, as one page."""

from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from iml_tutor.data.groups import grouped
from iml_tutor.data.identities import without_identities
from iml_tutor.data.table import GAP, HIDDEN, Column, Table
from iml_tutor.display.all_rows import dependence_plot, players_to_plot, two_importances
from iml_tutor.display.as_html import Box, page
from iml_tutor.display.beeswarm import beeswarm
from iml_tutor.display.cells import Block, Part
from iml_tutor.display.checks import sign_of
from iml_tutor.display.dependence import picture
from iml_tutor.display.equation import Equation
from iml_tutor.display.importance import ranking
from iml_tutor.display.listing import Head, Listing
from iml_tutor.display.pushes import strongest_first, waterfall
from iml_tutor.display.setting import about, about_row, scored_rows, some_of
from iml_tutor.display.shapley import contributions_listing, dots_key, efficiency, overview_listing
from iml_tutor.display.text import Facts, Heading, Paragraph, faint, number
from iml_tutor.methods.all_rows import AllRows
from iml_tutor.methods.importance import Importance
from iml_tutor.methods.prediction_games import PredictionGame
from iml_tutor.methods.shapley import Shapley
from iml_tutor.models.model import Model
from iml_tutor.models.trees import Trees
from iml_tutor.notation import Array, counted
from iml_tutor.progress import report
from iml_tutor.reference.ask import library_check
from iml_tutor.reference.check import Check
from iml_tutor.steps import Calculation
from iml_tutor.study import Groups, Study

MOST_PLAYERS, MOST_CURVES, MOST_CATEGORIES_DRAWN = 10, 12, 20
ROWS_FOR_TREES, ROWS_FOR_OTHERS = 1000, 100  # to explain, and to average over
OTHERS = "(the others)"


class Report(NamedTuple):
    html: str
    checks: list[Check]


@dataclass(frozen=True)
class _Anonymous(Study):
    """A study as a report sees it. Its table cannot spell a value that identifies a person."""

    original: Study = field(kw_only=True)

    @classmethod
    def of(cls, study: Study) -> Study:
        if not study.data.is_own:
            return study
        settings = {each.name: getattr(study, each.name) for each in fields(study) if each.init}
        return cls(**settings, original=study)

    def __post_init__(self) -> None:
        # A note may quote any cell of its column, and one about no column any cell at all.
        shown = {column.name for column in self.table.columns if not column.is_hidden}
        notes = [(name, note) for name, note in self.data.notes if name in shown]
        object.__setattr__(self, "data", replace(self.data, notes=notes))

    @cached_property
    def table(self) -> Table:
        return without_identities(self.original.table)

    @cached_property
    def any_class_model(self) -> Model:
        return self.original.any_class_model

    def explained_class(self) -> int | None:
        return self.original.explained_class()


def make_report(
    study: Study,
    *,
    groups: Groups | None = None,
    background: int | str | None = None,
    loss: str | None = None,
    repeats: int = 5,
    check: bool = True,
) -> Report:
    study = _Anonymous.of(study)
    table, facts = study.table, about(study)
    if hidden := [column.name for column in table.columns if column.is_hidden]:
        facts["Hidden"] = (
            f"The values of {', '.join(hidden)} could identify people. The model gets them, but "
            "this page does not show them."
        )
    study.background(background)  # a faulty one is refused before the work
    parts = [_part("The features", _features(study))]
    importance, names = None, list(table.names)
    if table.target is not None:
        importance = study.importance(groups=groups, loss=loss, repeats=repeats)
        names = [table.names[column] for group in importance.ranking for column in group.columns]
        parts += [_errors(study), _importance(study, importance)]
    sizes = {column.name: len(column.categories) for column in table.columns}
    empty = np.array(table.names)[np.isnan(study.training.codes).all(axis=0)]
    drawable = (
        n for n in names if sizes[n] <= MOST_CATEGORIES_DRAWN and n not in [*empty, *hidden]
    )
    drawn = list(drawable)[:MOST_CURVES]
    curves = {name: study.pdp([name], background=background) for name in drawn}
    has_gaps = any(c.features[0].is_gap(c.axes[0]).any() for c in curves.values())
    parts.append(
        _part(
            "Partial dependence",
            Paragraph(
                f"The mean prediction over {study.background(background).size}, with one feature "
                f"forced in each, for {len(drawn)} of the {len(names)} features. Where the ticks "
                "on the axis are sparse, few real rows stand behind the curve. Each "
                "figure has a scale of its own."
                + (f" At {GAP}, a gap is forced in each row." if has_gaps else "")
            ),
            Box("pairs", *map(picture, curves.values())),
        )
    )
    explained = _all_rows(study, groups or {}, background, importance)
    parts += [
        _summaries(explained, is_ranked=importance is not None),
        *(_example(study, explained.one(r)) for r in explained.examples),
    ]
    results: dict[str, Calculation] = {"Importance": importance} if importance else {}
    results |= {f"PDP of {name}": curve for name, curve in curves.items()}
    results["Shapley values"] = explained
    checks = {title: library_check(result) for title, result in results.items() if check}
    parts.append(_checks(checks))
    title = (
        f"How the model predicts {table.target_name}" if importance else "How the model predicts"
    )
    report("Drawing the figures")
    blocks = [Heading(title, top=True), Facts({"Data": study.data.name} | facts), *parts]
    return Report(page(title, blocks), list(checks.values()))


def _part(title: str, *blocks: Block) -> Block:
    return Box("part", Heading(title), *blocks)


def _features(study: Study) -> Block:
    def described(column: Column, codes: Array) -> list[Part]:
        known = codes[~column.is_gap(codes)]
        kind = "category" if column.categories else "date" if column.is_date else "number"
        if column.is_hidden:
            values = f"{len(np.unique(known))} different {HIDDEN}"
        elif column.categories:
            values = some_of([word for word in column.categories if word != GAP])
        else:
            values = (
                f"{column.text(known.min())} to {column.text(known.max())}" if len(known) else ""
            )
        return [column.title, kind, values, str(len(codes) - len(known))]

    heads = [Head(title, left=title != "gaps") for title in ("feature", "kind", "values", "gaps")]
    return Listing.of(heads, list(map(described, study.table.columns, study.table.codes.T)))


def _errors(study: Study) -> Block:
    sets: dict[str, str | None] = {"all rows": None} if study.given else {"training rows": "train"}
    if len(study.held_out) > 1:
        sets = {"held-out rows": "test", **sets}
    rows: list[list[Part]] = []
    tables = [study.scored_rows(on) for on in sets.values()]
    varies = all(np.ptp(table.target) for table in tables if table.target is not None)
    for loss in (
        ["brier", "log-loss", "error"]
        if study.table.classes
        else ["mae", "mse", *(["r2"] if varies else [])]
    ):
        scores = [study.scoring(table, loss, {}) for table in tables]
        rows.append([scores[0].loss.title, *(number(score.mean_error()) for score in scores)])
    heads = [Head(f"{title} ({len(table)})") for title, table in zip(sets, tables, strict=True)]
    caution = Paragraph("Rows that a model was trained on flatter it. Judge it on others.")
    return _part("How wrong it is", caution, Listing.of([Head("loss", left=True), *heads], rows))


def _importance(study: Study, importance: Importance) -> Block:
    top = importance.ranking[0]
    return _part(
        "Permutation importance",
        Paragraph(
            f"How much the {importance.loss.title} grows when a column is shuffled: the mean of "
            f"{counted(len(importance.repeats(top)), 'shuffle')}, ± one standard deviation. "
            f"Scored on {scored_rows(importance, study)}."
        ),
        ranking(importance)[-1],
        Equation(importance.increase(importance.repeats(top)[0])),
        Equation(importance.importance(top), symbols=False),
    )


def _all_rows(
    study: Study, groups: Groups, background: int | str | None, importance: Importance | None
) -> AllRows:
    """Exact values, kept quick by letting the last features play as one: if ranked, the weakest."""
    table = study.table
    players = importance.ranking if importance else grouped(table, groups)
    if len(players) > MOST_PLAYERS:
        members = {group.name: [table.names[c] for c in group.columns] for group in players}
        rest = [name for each in list(members)[MOST_PLAYERS - 1 :] for name in members.pop(each)]
        groups, importance = members | {OTHERS: rest}, None
    is_cheap = isinstance(study.model, Trees) or len(players) <= 6
    rows = ROWS_FOR_TREES if is_cheap else ROWS_FOR_OTHERS
    background = background or min(rows, len(study.training))
    result = study.all_rows(groups=groups, background=background, most_rows=rows)
    result.importance = importance
    return result


def _summaries(result: AllRows, *, is_ranked: bool) -> Block:
    player, second = players_to_plot(result, None, None)
    grouping = ""
    if OTHERS in result.names:
        columns = result.game.groups[result.names.index(OTHERS)].columns
        which = (
            "with the least permutation importance"
            if is_ranked
            else "that come last, however strong they are,"
        )
        grouping = (
            f" To keep them exact, the {len(columns)} features {which} play as one, {OTHERS}: "
            f"{some_of([result.table.names[column] for column in columns])}."
        )
    return _part(
        "Shapley values",
        Paragraph(
            f"For {result.table.size}, in {result.game.title}.{grouping}"
            " Every row starts from the base value ",
            number(result.base),
            ".",
        ),
        Box("whole", Heading("Mean size of each feature's push"), two_importances(result)),
        Box("whole", Heading("All pushes, one dot a row"), beeswarm(result)),
        Box(
            "whole",
            Heading(f"The pushes of {result.names[player]}, by its value"),
            *dependence_plot(result, player, second),
        ),
    )


def _example(study: Study, shapley: Shapley) -> Block:
    game, top = shapley.game, strongest_first(shapley)[0]
    assert isinstance(game, PredictionGame)
    if shapley.hand_sized:
        working: list[Block] = [dots_key(game, joining=True), contributions_listing(shapley, [top])]
    else:
        working = [overview_listing(shapley), Equation(shapley.delta(top, 0))]
    return _part(
        f"One prediction: {game.explained.row_noun} {about_row(game.explained, study)}",
        waterfall(shapley),
        Heading(f"The working for {game.players[top]}"),
        Equation(game.worth(0), symbols=False),
        *working,
        Equation(shapley.phis[top], symbols=False),
        *efficiency(shapley),
    )


def _checks(checks: dict[str, Check]) -> Block:
    def row(title: str, check: Check) -> list[Part]:
        verdict = sign_of(check)._replace(text=f"{sign_of(check).text}{check.status}")
        gap = "" if check.skipped_because else f"{check.max_difference:.1e}"
        return [title, f"{check.library} {check.function}", verdict, gap]

    if not checks:
        return _part("Library checks", Paragraph("Turned off: these results were not checked."))
    heads = [
        *(Head(title, left=True) for title in ("result", "asked of", "")),
        Head("largest difference"),
    ]
    notes = [
        f"{title}: {text}" for title, c in checks.items() if (text := c.skipped_because or c.note)
    ]
    listing = Listing.of(heads, list(map(row, checks, checks.values())))
    return _part("Library checks", listing, *(Paragraph(faint(note)) for note in notes))
