"""The option that says where a command writes its file."""

import sys
from collections.abc import Callable
from contextlib import redirect_stdout
from functools import wraps
from pathlib import Path
from typing import Any

from click import option

from iml_tutor.cli import options
from iml_tutor.core.saving import STANDARD_OUTPUT, descriptor_of
from iml_tutor.core.shared_options import FORCE


def with_destination(**settings: Any) -> Callable[[options.Callback], options.Callback]:
    """Adds --output and --force, and hands the command a `path` and `force`."""

    def decorate(command: options.Callback) -> options.Callback:
        @option("--output", "-o", "path", type=Path, **settings)
        @options.declared(FORCE)
        @wraps(command)
        def run(path: Path | None, force: bool | None, **others: Any) -> int:
            # With -o /dev/stdout, the summary must not end up in the file.
            is_taken = path and descriptor_of(path) == STANDARD_OUTPUT
            with redirect_stdout(sys.stderr if is_taken else sys.stdout):
                return command(path=path, force=bool(force), **others)

        return run

    return decorate
