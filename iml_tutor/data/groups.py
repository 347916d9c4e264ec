"""Columns that play, or are shuffled, as one."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from iml_tutor.core.errors import TutorError
from iml_tutor.data.table import Table


class Group(NamedTuple):
    name: str
    columns: tuple[int, ...]


def grouped(table: Table, groups: Mapping[str, Sequence[str]] | None = None) -> tuple[Group, ...]:
    """Every column in exactly one group: alone under its own name, unless `groups` names it."""
    owners: dict[int, str] = {}
    for name, members in (groups or {}).items():
        for column in map(table.column_index, members):
            if column in owners:
                raise TutorError(
                    f"{table.names[column]} is grouped twice. A feature can be in one group, once."
                )
            owners[column] = name

    columns_of: dict[str, list[int]] = {}
    for column, name in enumerate(table.names):
        if column not in owners and name in owners.values():
            raise TutorError(f"The group {name!r} has the name of a feature. Choose another name.")
        columns_of.setdefault(owners.get(column, name), []).append(column)
    return tuple(Group(name, tuple(columns)) for name, columns in columns_of.items())


def owners_of(groups: Sequence[Group]) -> list[int]:
    """For each column, the position of its group."""
    owners = {column: index for index, group in enumerate(groups) for column in group.columns}
    return [owners[column] for column in sorted(owners)]
