"""The code that a lesson can show: the very functions that compute its numbers."""

import inspect
import textwrap
from collections.abc import Iterator, Sequence
from pkgutil import resolve_name
from typing import Any

from iml_tutor.core.errors import choose
from iml_tutor.course.recipes import LESSON_METHODS

OF_DATA_AND_MODELS = {
    "forest": ["models.builtin:train", "models.builtin:one_hot"],
    "wolves": ["data.made_up:wolves"],
    "loans": ["data.made_up:loans"],
}


def source_code(topics: Sequence[str]) -> Iterator[tuple[str, str]]:
    """Each function's file, and its text. A method's `SOURCE` names its own."""
    sources: dict[str, list[Any]] = dict(OF_DATA_AND_MODELS)
    for method in LESSON_METHODS.values():
        sources |= method.module("views").SOURCE
    for each in dict.fromkeys(f for t in topics for f in sources[choose(t, [*sources], "source")]):
        function = (
            resolve_name(f"iml_tutor.{each}")
            if isinstance(each, str)
            else getattr(each, "func", each)
        )
        yield (
            f"{function.__module__.replace('.', '/')}.py",
            textwrap.dedent(inspect.getsource(function)),
        )
