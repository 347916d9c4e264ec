"""Holding the arguments of a public function to its annotations, so that a slip gets a message."""

from collections.abc import Callable, Mapping, Sequence, Set
from functools import wraps
from inspect import signature
from typing import Any, ParamSpec, TypeVar, get_args, get_type_hints

from iml_tutor.errors import TutorError

P = ParamSpec("P")
R = TypeVar("R")


def checked(function: Callable[P, R]) -> Callable[P, R]:
    @wraps(function)
    def call(*args: P.args, **kwargs: P.kwargs) -> R:
        hints = get_type_hints(function)
        hints |= get_type_hints(get_args(hints.pop("setting"))[0])
        signature(function).bind(*args, **kwargs)
        valid: Any = {n: _valid(n, value, hints.get(n, Any)) for n, value in kwargs.items()}
        return function(*args, **valid)

    return call


def _valid(name: str, value: Any, kind: Any) -> Any:
    from pydantic import TypeAdapter, ValidationError

    if kind in (Any, object) or name == "data":
        return value
    try:
        return TypeAdapter(kind).validate_python(_plain(value))
    except ValidationError as error:
        fault = error.errors()[0]["msg"].removeprefix("Input ")
        raise TutorError(f"{name} cannot be {value!r:.60}: it {fault}.") from error


def _plain(value: Any) -> Any:
    if isinstance(value, Mapping):
        return {key: _plain(each) for key, each in value.items()}
    is_listed = isinstance(value, Set | Sequence) or getattr(value, "ndim", 0) == 1
    return list(value) if is_listed and not isinstance(value, str) else value
