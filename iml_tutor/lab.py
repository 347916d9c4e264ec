"""What the lab has on its bench. A change makes a new experiment, or is refused whole."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np

from iml_tutor import further
from iml_tutor.data.groups import grouped
from iml_tutor.data.made_up import BUILT_IN, built_in
from iml_tutor.data.table import DAY, GAP, Column, Table
from iml_tutor.errors import TutorError, choose
from iml_tutor.methods.interactions import Interactions
from iml_tutor.models.names import MODELS
from iml_tutor.phrases import command_line, joined, listed, named_groups
from iml_tutor.steps import Calculation
from iml_tutor.study import Study


class Method(NamedTuple):
    title: str
    command: str
    calculate: Callable[..., Calculation]
    takes: str
    """Which of the bench's settings it follows."""
    dial: str = ""
    """A setting of its own."""


METHODS = {
    "shapley": Method("Shapley", "shapley", Study.shapley, "row groups background"),
    "importance": Method("Importance", "importance", Study.importance, "groups"),
    "pdp": Method(
        "PDP",
        "pdp",
        lambda study, feature, **more: study.pdp([feature], **more),
        "feature row background",
    ),
    "sampling": Method(
        "Sampling",
        "shapley --method sampling",
        partial(further.estimate, method="sampling"),
        "row groups background",
        "samples",
    ),
    "kernel": Method(
        "Kernel",
        "shapley --method kernel",
        partial(further.estimate, method="kernel"),
        "row groups background",
        "samples",
    ),
    "pairs": Method(
        "Pairs",
        "shapley --interactions",
        lambda study, **more: Interactions(study.shapley(**more)),
        "row groups background",
    ),
    "ale": Method("ALE", "ale", further.ale, "feature background"),
    "surrogate": Method("Surrogate", "surrogate", further.surrogate, "row background", "width"),
    "rules": Method("Rules", "surrogate --global", further.rules, "background", "depth"),
    "counterfactual": Method(
        "Counterfactual", "counterfactual", further.counterfactual, "row background", "fixed"
    ),
}
DIALS: dict[str, tuple[Callable[[str], object], str]] = {  # how to read each, and values to try
    "samples": (int, "20 50 100 200 500 1000 2000"),
    "width": (float, "0.5 0.75 1 1.5 2 3 5"),
    "depth": (int, "1 2 3 4"),
    "fixed": (listed, ""),
}
USUAL = "default"
BACKGROUNDS = (1, 5, 20, 100, 300)
STEPS_OVER_A_RANGE = 25


@dataclass(frozen=True)
class Experiment:
    study: Study
    row: str | None = None
    changes: Mapping[str, str] = field(default_factory=dict)
    groups: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    background: str | None = None
    method: str = "shapley"
    feature: str | None = None
    """The one whose curve is shown."""
    dial: str = ""
    """The method's own setting, as typed."""

    def __post_init__(self) -> None:
        grouped(self.study.table, self.groups)
        self.study.background(self.background)
        self.study.row(self.row, self.changes)
        self.study.explained_class()

    @cached_property
    def whole(self) -> Table:
        """With the columns that the model is not trained on, too."""
        return self.study.table if self.study.given else self.study.data.table

    @cached_property
    def label(self) -> str:
        return self.study.row(self.row).labels[0]

    @property
    def forced(self) -> str:
        table = self.study.table
        numbers = [column.name for column in table.columns if not column.categories]
        return self.feature if self.feature in table.names else [*numbers, *table.names][0]

    def calculation(self) -> Calculation:
        method = METHODS[self.method]
        offered: dict[str, dict[str, object]] = {
            "feature": {"feature": self.forced},
            "row": {"row": self.label, "changes": self.changes},
            "groups": {"groups": self.groups},
            "background": {"background": self.background},
        }
        options = {k: value for name in method.takes.split() for k, value in offered[name].items()}
        if self.dial:
            options[method.dial] = DIALS[method.dial][0](self.dial)
        return method.calculate(self.study, **options)

    @property
    def arguments(self) -> list[str]:
        """Of the command that gives the same result."""
        method = METHODS[self.method]
        changes = (f"{joined([name], '=')}={text}" for name, text in self.changes.items())
        offered = {
            "feature": [self.forced],
            "row": ["--row", self.label, *(word for text in changes for word in ("--set", text))],
            "groups": [word for text in self._group_texts for word in ("--group", text)],
            "background": ["--background", self.background] if self.background else [],
        }
        own = [f"--{method.dial}", self.dial] if self.dial else []
        taken = (word for name in method.takes.split() for word in offered[name])
        return [*method.command.split(), *taken, *own, *self.study.arguments]

    @property
    def command(self) -> str:
        return command_line(["iml-tutor", *self.arguments])

    @property
    def _group_texts(self) -> list[str]:
        return [f"{joined([name], '=')}={joined(members)}" for name, members in self.groups.items()]

    @property
    def settings(self) -> dict[str, str]:
        data, dial = self.study.data, METHODS[self.method].dial
        return {
            **({} if data.is_own or self.study.given else {"data": data.source}),
            "method": self.method,
            self.whole.row_noun: self.label,
            "model": self.study.given.name if self.study.given else self.study.model_name,
            "groups": "; ".join(self._group_texts) or "none",
            "background": self.background or str(len(self.study.background())),
            **({dial: self.dial or USUAL} if dial else {}),
        }

    def own_value(self, column: Column) -> str:
        row = self.whole.row_index(self.label)
        return column.text(self.whole.codes[row, self.whole.column_index(column.name)])

    def value(self, column: Column) -> str:
        return self.changes.get(column.name) or self.own_value(column)

    def with_setting(self, name: str, text: str) -> "Experiment":
        text = text.strip()
        if name == "data":
            study = Study(self.study.model_name, seed=self.study.seed, data=built_in(text))
            return Experiment(study, method=self.method)
        if name == "method":
            return replace(self, method=choose(text, list(METHODS), "method"), dial="")
        if name in DIALS:
            try:
                text = "" if text in ("", USUAL) else text
                DIALS[name][0](text or "1")
            except ValueError as error:
                raise TutorError(f"Type a number such as {DIALS[name][1].split()[2]}.") from error
            return replace(self, dial=text)
        if name == "model":
            self._insist_on_built_in()
            return replace(self, study=replace(self.study, model_name=text))
        if name == "groups":
            texts = () if text.lower() == "none" else listed(text, ";")
            return replace(self, groups=named_groups(texts))
        if name == "background":
            return replace(self, background=text or None)
        return replace(self, row=text or None, changes={})

    def with_next_setting(self, name: str, by: int) -> "Experiment":
        available = len(self.study.training)
        choices = {
            "data": list(BUILT_IN),
            "method": list(METHODS),
            "model": list(MODELS),
            **{name: values.split() for name, (_, values) in DIALS.items()},
            "background": [str(n) for n in [*(n for n in BACKGROUNDS if n < available), available]],
            self.whole.row_noun: list(self.whole.labels),
        }.get(name)
        if not choices:
            raise TutorError("Press Enter, and type it.")
        now = self.settings[name]
        if now not in choices and now.replace(".", "", 1).isdecimal():
            choices = sorted([*choices, now], key=float)
        place = choices.index(now) + by if now in choices else 0
        return self.with_setting(name, choices[place % len(choices)])

    def with_value(self, column: Column, text: str) -> "Experiment":
        """An empty text puts the row's own value back."""
        own = self.own_value(column)
        text = column.text(column.code(text)) if text.strip() not in ("", own) else own
        if column.name not in self.study.table.names:
            raise TutorError(f"The model does not know {column.name}. Space puts it back in.")
        changes = {name: value for name, value in self.changes.items() if name != column.name}
        return replace(self, changes=changes if text == own else changes | {column.name: text})

    def with_next_value(self, column: Column, by: int) -> "Experiment":
        if self.value(column) == GAP and not column.categories:
            raise TutorError("This is a gap. Press Enter, and type a value.")
        code = column.code(self.value(column))
        if column.categories:
            return self.with_value(column, column.text((code + by) % len(column.categories)))
        codes = self.whole.codes[:, self.whole.column_index(column.name)]
        span = float(np.nanmax(codes) - np.nanmin(codes)) or 1
        unit = 10.0 ** round(math.log10(span / STEPS_OVER_A_RANGE))
        if column.is_date:
            unit = max(DAY * round(unit / DAY), round(unit) * (unit < DAY), 1)
        elif column.dtype == "int64":
            unit = max(unit, 1)
        return self.with_value(column, column.text(float(f"{code + by * unit:.13g}")))

    def toggled(self, column: Column) -> "Experiment":
        """With the column left out of the model's training, or put back in."""
        self._insist_on_built_in()
        used = {*self.study.table.names} ^ {column.name}
        names = tuple(name for name in self.whole.names if name in used)
        is_usual = names == self.whole.names and not self.study.data.is_own
        study = replace(self.study, features=None if is_usual else names, exclude=())
        changes = {name: text for name, text in self.changes.items() if name in used}
        kept = {
            name: tuple(m for m in members if self.whole.names[self.whole.column_index(m)] in used)
            for name, members in self.groups.items()
        }
        return replace(
            self, study=study, changes=changes, groups={n: m for n, m in kept.items() if m}
        )

    def is_beyond_the_data(self, column: Column) -> bool:
        if column.categories or column.name not in self.changes:
            return False
        codes = self.whole.codes[:, self.whole.column_index(column.name)]
        if self.changes[column.name] == GAP:
            return not np.isnan(codes).any()
        return not np.nanmin(codes) <= column.code(self.changes[column.name]) <= np.nanmax(codes)

    def _insist_on_built_in(self) -> None:
        if self.study.given:
            raise TutorError("Your own model cannot be trained anew here.")
