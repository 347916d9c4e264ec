"""A study as a report sees it."""

from dataclasses import dataclass, field, fields, replace
from functools import cached_property

from iml_tutor.data.anonymity import without_identities
from iml_tutor.data.table import Table
from iml_tutor.models.model import Model
from iml_tutor.study import Study


@dataclass(frozen=True)
class AnonymousStudy(Study):
    """Its table cannot spell a value that identifies a person."""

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
