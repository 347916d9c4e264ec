"""A local surrogate in the manner of LIME: perturb, weigh, fit, read.

From Ribeiro, Singh and Guestrin, "Why should I trust you?", 2016.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from iml_tutor.core.errors import TutorError, find
from iml_tutor.core.ids import Address, Term, step_id
from iml_tutor.core.least_squares import part_of, parts, pseudo_inverse
from iml_tutor.core.notation import Array, decimals_for, plain
from iml_tutor.core.rules import Rule, total
from iml_tutor.core.shared_options import CHANGES
from iml_tutor.core.steps import Calculation, Detail, Step, made
from iml_tutor.data.table import DAY, Table
from iml_tutor.methods.surrogate.fidelity import Fidelity, without_noise
from iml_tutor.models.model import Model
from iml_tutor.models.prediction_steps import HAND_SIZED_ROWS, data_row, own_prediction

length = Rule(lambda gaps: np.sqrt(total(np.square(np.asarray(gaps, float)))), "length({list})")
bell = Rule(lambda x: np.exp(-(np.asarray(x[0] / x[1], float) ** 2) / 2), "exp(−({0} / {1})² / 2)")
line = Rule(lambda x: x[0] + np.dot(x[1::2], x[2::2]), "intercept plus slopes × offsets({list})")


def perturbed(background: Table, count: int, seed: int) -> Table:
    """New rows, in which each value comes from a background row of its own."""
    random, columns = np.random.RandomState(seed), []
    for values in background.codes.T:
        known = values[~np.isnan(values)]
        columns.append(random.choice(known if len(known) else values, count))
    labels = tuple(str(number + 1) for number in range(count))
    return replace(
        background, codes=np.column_stack(columns), labels=labels, target=None, row_noun="sample"
    )


def offsets(samples: Table, row: Array, scales: Array) -> Array:
    """From the explained row: in steps of `scales` for a number, and −1 for another category."""
    gaps = (samples.codes - row).astype(float)
    is_number = np.array([not column.categories for column in samples.columns]) & ~np.isnan(gaps)
    return np.asarray(np.where(is_number, gaps / scales.astype(float), np.where(gaps == 0, 0, -1)))


class LocalSurrogate(Calculation):
    method = "surrogate"
    stages = ("prediction", "offset", "distance", "closeness")
    is_estimate = True

    def __init__(
        self, model: Model, explained: Table, samples: Table, scales: Array, width: float
    ) -> None:
        self.model, self.explained, self.samples = model, explained, samples
        self.scales, self.width = scales, width
        for name, own, values in zip(
            samples.names, explained.codes[0], samples.codes.T, strict=True
        ):
            if np.isnan(float(own)) and not np.isnan(values).all():
                raise TutorError(
                    f"{name} is a gap in this row, so no value is near it. "
                    f"Give it one with {CHANGES}, or choose another row."
                )
        self.offsets = offsets(samples, explained.codes[0], scales)
        self.predictions = without_noise(model.predict_batch(samples.codes))
        self.weights = bell([length(self.offsets.T), width])
        self.varying = np.ptp(self.offsets, axis=0) > 0  # the others can have no slope
        self.design = np.column_stack([np.ones(len(samples)), self.offsets * self.varying])
        self._insist_on_enough_neighbours()
        self._pseudo_inverse = (
            pseudo_inverse(self.design, self.weights) * np.append(True, self.varying)[:, None]
        )
        # The intercept, then the slopes. Taken this way, a flat model's are exactly 0.
        self.values = self._pseudo_inverse @ (self.predictions - self.predictions[0])
        self.values[0] += self.predictions[0]

    def _insist_on_enough_neighbours(self) -> None:
        weighted = self.design * np.sqrt(self.weights)[:, None]
        if np.linalg.matrix_rank(weighted, rtol=1e-6) <= self.varying.sum():
            raise TutorError(
                f"With a width of {self.width:g}, too few samples are near enough to fit a line. "
                "Raise the width, or use more samples."
            )

    @property
    def effective_samples(self) -> float:
        """So many samples of equal weight would give as steady a mean."""
        shares = self.weights / self.weights.sum()
        return float(1 / (shares @ shares))

    @cached_property
    def decimals(self) -> int:
        return decimals_for(self.predictions)

    def unit(self, column: int) -> str:
        """What a slope is the effect of."""
        feature, own = self.samples.columns[column], self.explained.codes[0, column]
        if feature.categories or np.isnan(float(own)):
            return f"{feature.name} = {feature.text(own)}"
        step = float(f"{float(self.scales[column]):.3g}")
        return f"{feature.name} + {f'{step / DAY:.3g} days' if feature.is_date else plain(step)}"

    def prediction(self, sample: int) -> Step:
        meaning, shown = (
            f"the model's prediction for sample {sample + 1}",
            data_row(self.samples, sample),
        )
        return Step(
            f"prediction({sample + 1})", meaning, self.predictions[sample], self.decimals, row=shown
        )

    def offset(self, sample: int, column: int) -> Step:
        name = step_id("offset", str(sample + 1), tail=[self.names[column]])
        meaning = f"how far this sample is from the explained row, in steps of {self.unit(column)}"
        return Step(
            name, meaning, self.offsets[sample, column], 2, row=data_row(self.samples, sample)
        )

    def distance(self, sample: int) -> Step:
        gaps = [self.offset(sample, column) for column in range(len(self.names))]
        meaning = f"the distance of sample {sample + 1}: the root of its squared offsets, added up"
        return made(f"distance({sample + 1})", meaning, length, gaps, 2, row=gaps[0].row)

    def closeness(self, sample: int) -> Step:
        width = Step("width", "the kernel width: how far away still counts as near", self.width, 2)
        meaning = (
            f"the weight of sample {sample + 1}: 1 at the explained row, and less further away"
        )
        distance = self.distance(sample)
        return made(
            f"closeness({sample + 1})", meaning, bell, [distance, width], 3, row=distance.row
        )

    def coefficient(self, term: int) -> Step:
        name = self.names[term - 1] if term else "intercept"
        meaning = (
            f"what the surrogate adds for {self.unit(term - 1)}"
            if term
            else "what the surrogate predicts for the explained row itself"
        )
        terms = parts(Term(name), self._pseudo_inverse[term], self.prediction, self.decimals + 4)
        own_id = step_id("slope", name) if term else name
        return Step(
            own_id, meaning, self.values[term], max(self.decimals, 2), total, terms, signed=term > 0
        )

    @cached_property
    def slopes(self) -> list[Step]:
        return [self.coefficient(term + 1) for term in range(len(self.names))]

    def fitted(self, sample: int) -> Step:
        pairs = ((slope, self.offset(sample, column)) for column, slope in enumerate(self.slopes))
        inputs = [self.coefficient(0), *(step for pair in pairs for step in pair)]
        meaning = f"what the surrogate predicts for sample {sample + 1}"
        return made(f"fitted({sample + 1})", meaning, line, inputs, max(self.decimals, 2))

    @cached_property
    def fidelity(self) -> Fidelity:
        columns = np.array([self.weights, self.predictions, self.design @ self.values])
        return Fidelity(columns, self.closeness, self.prediction, self.fitted)

    def with_width(self, width: float) -> "LocalSurrogate":
        return LocalSurrogate(self.model, self.explained, self.samples, self.scales, width)

    @property
    def names(self) -> Sequence[str]:
        return self.samples.names

    @property
    def hand_sized(self) -> bool:
        return len(self.samples) <= HAND_SIZED_ROWS

    def steps(self, detail: Detail = "all") -> Iterator[Step]:
        for sample in range(len(self.samples)) if detail == "all" else ():
            yield from (self.prediction(sample), self.distance(sample), self.closeness(sample))
        yield from (self.coefficient(0), *self.slopes, self.fidelity.step)
        yield own_prediction(self.model, self.explained)

    def locate(self, address: Address) -> Step | None:
        match address:
            case ("slope", [name], None):
                return self.slopes[find(name.name, self.names, "feature")]
            case ("part" | "say" as kind, [number], [name]):
                term = find(name.name, ["intercept", *self.names], "term")
                return part_of(self.coefficient(term), kind, number.name)
            case ("offset", [number], [name]):
                return self.offset(
                    self.samples.row_index(number.name), self.samples.column_index(name.name)
                )
            case ("prediction" | "distance" | "closeness" | "fitted" as kind, [number], None):
                return getattr(self, kind)(self.samples.row_index(number.name))  # type: ignore[no-any-return]
            case ("miss" | "stray" as kind, [number], None):
                return self.fidelity.square(kind, self.samples.row_index(number.name))
            case (kind, [], None):
                wholes = [*self.steps("none"), *self.fidelity.wholes, self.closeness(0).inputs[1]]
                return next((step for step in wholes if step.id == kind), None)
        return None
