"""The tables of a permutation importance."""

from iml_tutor.data.groups import Group
from iml_tutor.methods.importance.calculation import Importance
from iml_tutor.methods.importance.shuffles import Shuffle
from iml_tutor.render.blocks.listing import Head, Listing
from iml_tutor.render.blocks.text import Paragraph, faint, number
from iml_tutor.render.cells import Block, Cell, CellOrText
from iml_tutor.render.charts.bars import Bar, bars
from iml_tutor.study import Study

MOST_REPEATS_SIDE_BY_SIDE = 12


def revealed(cell: Cell, shown: bool) -> Cell:
    """A cell that is still to come keeps its room, so that the table stands still."""
    return cell if shown else Cell(" " * len(cell.text))


def shuffle_listing(
    importance: Importance, shuffle: Shuffle, moved: int | None = None, columns: int = 2
) -> Listing:
    """Before and after a shuffle: the first `moved` rows, and so many `columns` of results."""
    table, sources = importance.table, importance.source_rows(shuffle)

    def values(row: int) -> str:
        shuffled = shuffle.group.columns
        return ", ".join(table.columns[c].text(table.codes[row, c]) for c in shuffled)

    def cells(row: int) -> list[CellOrText]:
        before, after = importance.error(row), importance.error(row, shuffle)
        has_moved = moved is None or row < moved
        is_source = bool(moved and sources[moved - 1] == row)
        dealt = Cell(values(sources[row]), "lit" if moved in (None, row + 1) else "")
        return [
            faint(table.labels[row]),
            Cell(values(row), "lit" if is_source else ""),
            revealed(dealt, has_moved),
            revealed(faint(table.labels[sources[row]]), has_moved),
            number(after.inputs[0]),
            revealed(number(after.inputs[1]), columns > 0),
            revealed(number(after), columns > 1),
            revealed(number(before, "faint"), columns > 1),
        ]

    heads: list[Head | str] = [Head("row", left=True), shuffle.group.name, "shuffled"]
    heads += [Head("from", left=True, optional=True), "actual", "prediction", "error"]
    heads += [Head("error was", optional=True)]
    return Listing(heads, len(table), cells)


def repeats_listing(importance: Importance, group: Group, shown: int | None = None) -> Listing:
    increases = importance.importance(group).inputs[:shown]
    rows: list[list[CellOrText]] = [
        [f"shuffle {index + 1}", *map(number, [*step.inputs, step])]
        for index, step in enumerate(increases)
    ]
    return Listing.of([Head(group.name, left=True), "loss after", "loss before", "increase"], rows)


def losses_listing(importance: Importance) -> Listing:
    """The loss after each shuffle, a row for each feature."""
    repeats = min(max(map(len, importance.sources.values())), MOST_REPEATS_SIDE_BY_SIDE)
    rows: list[list[CellOrText]] = []
    for group in importance.ranking:
        losses = [number(importance.mean_error(s)) for s in importance.repeats(group)[:repeats]]
        blanks = [""] * (repeats - len(losses))
        rows.append([group.name, *losses, *blanks])
    heads = [Head(f"shuffle {n + 1}", optional=n > 0) for n in range(repeats)]
    return Listing(
        [Head("loss after", left=True), *heads],
        len(rows),
        rows.__getitem__,
        "without room here",
    )


def ranking(importance: Importance, shown: int | None = None) -> list[Block]:
    repeated = len(importance.shuffles) > len(importance.groups)
    entries = [
        Bar(
            group.name, importance.importance(group), importance.spread(group) if repeated else None
        )
        for group in importance.ranking
    ]
    what = "drop in R²" if importance.loss.relative else f"increase in {importance.loss.title}"
    key = f"{what}; ▒░ ± one sd" if repeated else what
    return [Paragraph(faint(key), tight=True), bars(entries, shown)]


def about_scored_rows(importance: Importance, study: Study) -> str:
    if study.user_model:
        return f"{importance.table.size}; if the model was trained on them, that flatters it"
    if importance.table.labels == study.held_out.labels:
        return f"the {importance.table.size} held out from training"
    return f"its {importance.table.size} of training, which flatters the model"
