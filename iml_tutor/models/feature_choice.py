"""Which of a table's columns a model gets as its features."""

from dataclasses import dataclass
from functools import cached_property

from iml_tutor.core.errors import TutorError, at, choose
from iml_tutor.core.shared_options import FEATURES
from iml_tutor.data.dataset import Dataset
from iml_tutor.data.identifiers import is_row_id, why_unlearnable
from iml_tutor.data.table import Table
from iml_tutor.models.user_model import UserModel


@dataclass(frozen=True)
class FeatureChoice:
    data: Dataset
    user_model: UserModel | None
    features: tuple[str, ...] | None
    exclude: tuple[str, ...]

    @cached_property
    def left_out(self) -> dict[str, str]:
        """The columns that are no features although nobody said so, each with the reason."""
        table, reasons = self.data.table, {}
        if self.features is not None or not self.data.is_own:
            return {}
        offered = [n for n in [*table.names, *self.data.faults] if n not in self._excluded]
        if wanted := self._models_own_names:
            return {name: "not an input of the model" for name in offered if name not in wanted}
        if self.user_model and self.user_model.array_width in (None, len(offered)):
            return {}  # it may read any column
        for column, codes in zip(table.columns, table.codes.T, strict=True):
            if is_row_id(column, codes):
                reasons[column.name] = "a row's id"
            elif not self.user_model and (reason := why_unlearnable(column, codes)):
                reasons[column.name] = reason
        return {name: reason for name, reason in reasons.items() if name in offered}

    @cached_property
    def _excluded(self) -> set[str]:
        table = self.data.table
        names = [*table.names, *self.data.faults, *[table.target_name] * (table.target is not None)]
        return {choose(name, names, "column") for name in self.exclude}

    @cached_property
    def _models_own_names(self) -> list[str] | None:
        if not (self.user_model and self.user_model.names):
            return None
        with at("The table lacks an input of the model"):
            return list(map(self._column_named, self.user_model.names))

    def _column_named(self, name: str) -> str:
        table = self.data.table
        if table.target is not None and name.casefold() == table.target_name.casefold():
            raise TutorError(f"{name} is the target, so it cannot be a feature too.")
        return choose(name, [*table.names, *self.data.faults], "feature")

    @cached_property
    def table(self) -> Table:
        table, faults = self.data.table, self.data.faults
        names = [name for name in [*table.names, *faults] if name not in self.left_out]
        if self.features is not None:
            names = list(map(self._column_named, self.features))
        names = [name for name in names if name not in self._excluded]
        if own := self._models_own_names:
            if needed := [name for name in own if name in self._excluded]:
                raise TutorError(f"The model was fitted on {needed[0]}, so it cannot be excluded.")
            if self.features is not None and set(names) != set(own):
                raise TutorError(
                    f"A fitted model takes the columns that it knows. Drop {FEATURES}."
                )
            names = own
        if not names and (reasons := [f"{n} ({why})" for n, why in self.left_out.items()]):
            raise TutorError(
                f"No feature is left but {', '.join(reasons)}. Name some with {FEATURES}."
            )
        if not names or len(set(names)) < len(names):
            raise TutorError(f"Name at least one feature with {FEATURES}, and each one once.")
        if faulty := [name for name in names if name in faults]:
            raise TutorError(faults[faulty[0]])
        if tuple(names) != table.names:
            table = table.with_columns(list(map(table.names.index, names)))
        return table
