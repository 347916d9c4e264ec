"""What a lesson asks to be shown."""

from dataclasses import dataclass, field
from typing import ClassVar


@dataclass(frozen=True)
class Show:
    """A `show` block: one view of one calculation. docs/lessons.md lists the views."""

    __pydantic_config__: ClassVar = {"extra": "forbid"}

    view: str
    of: str = ""
    beside: str | None = None
    titles: tuple[str, str] | None = None
    feature: str | None = None
    colour: str | None = None
    order: list[str] | None = None
    step: str | None = None
    bars: dict[str, str] = field(default_factory=dict)
