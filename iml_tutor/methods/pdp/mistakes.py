"""The known mistakes with partial dependence."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from iml_tutor.core.errors import TutorError
from iml_tutor.core.rules import mean, total
from iml_tutor.core.steps import OnDemand, Step
from iml_tutor.data.table import Table
from iml_tutor.marking.mistake import Mistake
from iml_tutor.methods.pdp.calculation import PartialDependence, Point


class Filtered(PartialDependence):
    def pd(self, point: Point) -> Step:
        step = super().pd(point)
        matches = (self.background.codes[:, self.columns] == self.codes(point)).all(axis=1)
        kept = [each for each, match in zip(step.inputs, matches, strict=True) if match]
        if not kept:
            raise TutorError("No row has these values.")
        return replace(step, value=mean([each.value for each in kept]), inputs=kept)

    def ice(self, row: int, point: Point) -> Step:
        return super().pd(point).inputs[row]


class Summed(PartialDependence):
    def pd(self, point: Point) -> Step:
        step = super().pd(point)
        return replace(step, value=step.value * len(self.background), rule=total)


class NotForced(PartialDependence):
    def pd(self, point: Point) -> Step:
        step, own = super().pd(point), self.model.predict_batch(self.background.codes)
        inputs = OnDemand(
            len(own), lambda row: replace(step.inputs[row], value=own[row], rule=None)
        )
        return replace(step, value=mean(own), inputs=inputs)


def mistakes(dependence: PartialDependence) -> Iterator[Mistake]:
    table = dependence.background
    names = " and ".join(feature.name for feature in dependence.features)
    remedy = f"Force {names} in all {len(table)} rows, predict each, and average the predictions."

    def over(rows: Table, kind: type[PartialDependence] = PartialDependence) -> PartialDependence:
        return kind(dependence.model, rows, dependence.columns, dependence.axes)

    what = f"you average only the rows that already have the forced value of {names}"
    yield Mistake("filtered-rows", what, remedy, lambda: over(table, Filtered))

    what = f"you leave each row's own {names} in place, and force nothing"
    yield Mistake("not-forced", what, remedy, lambda: over(table, NotForced))

    what = "you add up the predictions and stop there"
    yield Mistake("sum-not-mean", what, remedy, lambda: over(table, Summed))

    others = [c for c in range(len(table.columns)) if c not in dependence.columns]
    if not any(table.columns[column].categories for column in others):
        average = Table(table.columns, mean(table.codes)[None], ("average",))
        cells = ", ".join(
            f"{table.names[c]} = {table.columns[c].text(average.codes[0, c])}" for c in others
        )
        what = f"you average the rows first ({cells}) and predict only that one row"
        yield Mistake("average-row", what, remedy, lambda: over(average))

    # Among many rows, one would fit almost any number by chance.
    for row in range(len(table) if dependence.hand_sized else 1):
        what = f"you use row {table.labels[row]} alone"
        make = partial(over, table.with_rows([row]))
        yield Mistake("single-row", what, remedy, make, long_shot=row > 0)
