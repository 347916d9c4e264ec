"""Long work says what it is doing; the front end, if there is one, decides how to show that."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

T = TypeVar("T")
R = TypeVar("R")

_listener: ContextVar[Callable[[str], object]] = ContextVar("listener", default=lambda text: None)


def announce(text: str) -> None:
    _listener.get()(text)


def tracked(items: Iterable[T], count: int, text: str) -> Iterator[T]:
    for done, item in enumerate(items):
        announce(f"{text}: {done / count:.0%}")
        yield item


@contextmanager
def announced_to(listener: Callable[[str], object]) -> Iterator[None]:
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)


def each_quietly(work: Callable[[T], R], items: Sequence[T], text: str) -> list[R]:
    """Reports how many items are done, in place of what the work on each would report."""
    results = []
    for item in tracked(items, len(items), text):
        with announced_to(lambda text: None):
            results.append(work(item))
    return results
