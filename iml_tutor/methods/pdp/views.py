"""What partial dependence looks like in each interface."""

from collections.abc import Sequence

from iml_tutor.core.errors import TutorError
from iml_tutor.core.steps import Detail, OnDemand
from iml_tutor.methods.contract import Views
from iml_tutor.methods.pandas_values import Index, Series, series
from iml_tutor.methods.pdp.calculation import PartialDependence
from iml_tutor.methods.pdp.charts import category_bars, curve, picture
from iml_tutor.methods.pdp.report_section import add_curves
from iml_tutor.models.model import Model, forced, grid_points
from iml_tutor.models.prediction_steps import unchanged_predictions
from iml_tutor.render.blocks.equation import Equation
from iml_tutor.render.blocks.listing import Head, Listing
from iml_tutor.render.blocks.opened import steps_listing, term_by_term
from iml_tutor.render.blocks.text import Advice, Heading, Paragraph, number
from iml_tutor.render.cells import Block, Cell, Frames
from iml_tutor.render.charts.bars import Bar, bars
from iml_tutor.render.facts import about_background
from iml_tutor.render.scene import Show
from iml_tutor.render.working_size import WorkingSize
from iml_tutor.study import Study


def heading(dependence: PartialDependence, study: Study) -> tuple[str, dict[str, str]]:
    title = f"Partial dependence on {' and '.join(dependence.names)}"
    return title, about_background(dependence.background, study)


def points_listing(dependence: PartialDependence) -> Listing:
    def row(index: int) -> list[Cell]:
        step = dependence.pd(dependence.points[index])
        return [Cell(step.id, "code"), number(step, in_full=True)]

    return Listing([Head("point", left=True), "mean prediction"], len(dependence.points), row)


def working(dependence: PartialDependence, detail: Detail) -> list[Block]:
    steps = [dependence.pd(point) for point in dependence.points]
    blocks: list[Block] = []
    if detail == "all":
        for step in steps:
            blocks += term_by_term(step)
    elif detail == "summary":
        if len(dependence.features) == 1:
            blocks += [
                Heading("Force the value in every row, predict, average"),
                points_listing(dependence),
            ]
        blocks += [
            Equation(steps[0], symbols=False, tight=True),
            Advice.on("each changed row and its prediction", steps[0]),
        ]
    elif len(dependence.features) == 1 and not dependence.features[0].categories:
        blocks.append(points_listing(dependence))
    return [*blocks, Heading("Partial dependence"), picture(dependence)]


def working_size(dependence: PartialDependence, detail: Detail) -> WorkingSize:
    table, points, with_ice = dependence.background, len(dependence.points), dependence.with_ice
    less = f"a smaller background or grid{', or no ICE curves' * with_ice}"
    return WorkingSize(
        points * (1 + len(table) * (detail == "all" or with_ice)), less, points * table.codes.size
    )


def as_pandas(dependence: PartialDependence, index: Index) -> Series:
    from iml_tutor.data.frames import to_frame

    points = to_frame(dependence.features, grid_points(dependence.axes))
    return series(dependence.values.ravel(), points.set_index(list(points.columns)).index, "pd")


def beside(first: PartialDependence, second: PartialDependence, titles: Sequence[str]) -> Block:
    if first.names != second.names or len(first.names) > 1:
        raise TutorError("Only curves of the same single feature can be compared.")
    return curve(first, rival=second, titles=titles)


def show_days(dependence: PartialDependence, show: Show) -> Frames:
    """The rows as they are, with their predictions."""
    return [[steps_listing(unchanged_predictions(dependence.model, dependence.background))]]


def show_force(dependence: PartialDependence, show: Show) -> Frames:
    """Each value in turn is forced on every row. The first one goes slowly."""

    def frame(index: int) -> list[Block]:
        point = dependence.points[max(index - 1, 0)]
        step = dependence.pd(point)
        if index == 0:
            name, value = dependence.terms(point)[0]
            caption = f"Every row now says {name} = {value}, and the model has predicted again."
            return [steps_listing(step.inputs), Paragraph(caption)]
        blocks = [steps_listing(step.inputs), Equation(step, symbols=False)]
        if dependence.features[0].categories:
            blocks.append(category_bars(dependence, index, counts=False))
        return blocks

    return OnDemand(len(dependence.points) + 1, frame)


def show_nudge(dependence: PartialDependence, show: Show) -> Frames:
    """The first row alone gets one value after another."""
    steps = [dependence.ice(0, point) for point in dependence.points]
    labels = [" = ".join(filter(None, dependence.terms(point)[0])) for point in dependence.points]
    entries = list(map(Bar, labels, steps))
    return OnDemand(len(steps), lambda n: [steps_listing([steps[n]]), bars(entries, n + 1)])


def show_grow(dependence: PartialDependence, show: Show) -> Frames:
    def frame(index: int) -> list[Block]:
        step = dependence.pd(dependence.points[index])
        return [picture(dependence, index + 1), Equation(step, symbols=False)]

    return OnDemand(len(dependence.points), frame)


def show_picture(dependence: PartialDependence, show: Show) -> Frames:
    return [[picture(dependence)]]


VIEWS = Views(
    heading,
    working,
    working_size,
    lambda dependence: [picture(dependence)],
    as_pandas,
    beside=beside,
    add_to_report=add_curves,
)
SCENES = [show_days, show_force, show_nudge, show_grow, show_picture]
SOURCE = {"pdp": [Model.grid_means, forced]}
