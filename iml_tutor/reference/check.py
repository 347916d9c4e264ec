"""One result of ours beside the same result from a library."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from iml_tutor.core.notation import Array
from iml_tutor.core.steps import Step
from iml_tutor.models.model import Model

MOST_PREDICTIONS_ASKED = 20_000_000


@dataclass(frozen=True, eq=False, repr=False)
class Check:
    package: str
    function: str
    ours: Sequence[Step]
    theirs: Array
    """The library's value for each of our steps."""
    note: str = ""
    skipped_because: str = ""
    precision: float = Model.precision
    scale: float = 0
    """For results that are small differences of large numbers: the size of those."""
    own_scales: Sequence[float] = ()
    """The sizes of the last numbers, if those are of another kind: an R² among house prices."""

    @classmethod
    def skipped(cls, package: str, function: str, reason: str) -> "Check":
        return cls(package, function, [], np.empty(0), skipped_because=reason)

    def __repr__(self) -> str:
        gap = self.skipped_because or f"Largest difference {self.max_difference:.2g}."
        return f"{self.library} {self.function}: {self.status}. {gap}"

    @property
    def library(self) -> str:
        from importlib.metadata import version

        return f"{self.package} {version(self.package)}"

    @cached_property
    def differences(self) -> Array:
        ours = np.fromiter((step.value for step in self.ours), float, len(self.ours))
        return np.asarray(np.abs(ours - self.theirs))

    @cached_property
    def tolerances(self) -> Array:
        """Taken from the library's numbers, so a wild result of ours cannot excuse itself."""
        alike = self.theirs[: len(self.theirs) - len(self.own_scales)]
        size = np.abs(alike[np.isfinite(alike)]).max(initial=self.scale)
        return np.asarray(self.precision * np.append(np.full(len(alike), size), self.own_scales))

    @cached_property
    def worst(self) -> int:
        """The place of the largest difference; among those past their tolerance, if any is."""
        is_within = self.differences <= self.tolerances  # never true of a NaN
        return int(np.where(is_within & ~is_within.all(), -1, self.differences).argmax())

    @property
    def max_difference(self) -> float:
        return float(self.differences[self.worst])

    @property
    def tolerance(self) -> float:
        return float(self.tolerances[self.worst])

    @property
    def status(self) -> Literal["agrees", "disagrees", "skipped"]:
        if self.skipped_because:
            return "skipped"
        return "agrees" if self.max_difference <= self.tolerance else "disagrees"
