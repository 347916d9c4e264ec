"""Standard output and standard error, when they cannot be written to."""

import io
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NoReturn, TextIO


def guard_streams() -> None:
    """Whoever writes after this, be it click, Rich or `print`, meets no OSError."""
    sys.stderr = _Guarded(sys.stderr or io.StringIO())
    if sys.stdout is None:
        _give_up("it is closed")
    sys.stdout = _GuardedOutput(sys.stdout)


def _give_up(reason: object) -> NoReturn:
    print(
        f"Error: The output cannot be written ({reason}), so it is incomplete. "
        "Make room, or send it elsewhere.",
        file=sys.stderr,
    )
    raise SystemExit(2)  # no `except Exception` on the way can swallow this


class _Guarded:
    """A stream that falls silent when it fails. Of standard error there is nobody to tell."""

    def __init__(self, stream: TextIO) -> None:
        self._stream = stream

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)

    def write(self, text: str) -> int:
        with self._watched():
            self._stream.write(text)
        return len(text)

    def flush(self) -> None:
        with self._watched():
            self._stream.flush()

    @contextmanager
    def _watched(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            # Python flushes once more as it exits.
            os.dup2(os.open(os.devnull, os.O_WRONLY), self._stream.fileno())
            self._failed(error)

    def _failed(self, error: OSError) -> None:
        pass


class _GuardedOutput(_Guarded):
    buffer = None  # or click would write straight to it, on a console that has only ASCII

    def _failed(self, error: OSError) -> None:
        if isinstance(error, BrokenPipeError):
            raise SystemExit(0)  # the reader has had enough, as `head` does
        _give_up(error.strerror or error)
