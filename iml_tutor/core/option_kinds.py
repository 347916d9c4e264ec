"""The kinds of value that an option can have: in Python, and as typed text."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from iml_tutor.core.errors import TutorError
from iml_tutor.core.option_texts import changed_values, joined, listed, named_groups


class OptionKind(NamedTuple):
    annotation: Any
    """What Python and a lesson may give."""
    parse: Callable[..., Any]
    """From the typed text; or from all texts, if the option `repeats`."""
    texts: Callable[[Any], list[str]] = lambda value: [str(value)]
    repeats: bool = False


def _number(read: Callable[[str], float], wanted: str) -> Callable[[str], float]:
    def parse(text: str) -> float:
        try:
            return read(text)
        except ValueError as error:
            raise TutorError(f"{text!r} is not {wanted}.") from error

    return parse


def _assignments(values: Mapping[str, Any]) -> list[str]:
    return [f"{joined([name], '=')}={value}" for name, value in values.items()]


SWITCH = OptionKind(bool, bool, lambda value: [])
WORD = OptionKind(str, str)
WHOLE_NUMBER = OptionKind(int, _number(int, "a whole number"))
NUMBER = OptionKind(float, _number(float, "a number such as 2.5"))
COUNT_OR_ALL = OptionKind(int | str, str)
NAMES = OptionKind(list[str], listed, lambda names: [joined(names)])
VALUES = OptionKind(
    list[Any] | dict[str, list[Any]], listed, lambda values: [joined(map(str, values))]
)
VALUES_BY_FEATURE = OptionKind(
    list[list[Any]] | dict[str, list[Any]],
    lambda texts: list(map(listed, texts)),
    lambda lists: [joined(map(str, values)) for values in lists],
    repeats=True,
)
VALUES_BY_NAME = OptionKind(dict[str, Any], changed_values, _assignments, repeats=True)
NAMES_BY_GROUP = OptionKind(
    dict[str, list[str]],
    named_groups,
    lambda groups: _assignments({name: joined(members) for name, members in groups.items()}),
    repeats=True,
)
# These two stand on the command line without a flag.
FEATURE = OptionKind(str, str, lambda name: [name])
SOME_FEATURES = OptionKind(list[str], list, list, repeats=True)
