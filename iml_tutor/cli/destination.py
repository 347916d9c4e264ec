"""The option that says where a command writes its file."""

import sys
from collections.abc import Callable
from contextlib import redirect_stdout
from functools import wraps
from pathlib import Path
from typing import Any

from click import option

from iml_tutor.cli import options
from iml_tutor.saving import STANDARD_OUTPUT, descriptor_of


def with_destination(**settings: Any) -> Callable[[options.Command], options.Command]:
    """Adds --output and --force, and hands the command a `path` and `force`."""

    def decorate(command: options.Command) -> options.Command:
        @option("--output", "-o", "path", type=Path, **settings)
        @options.force
        @wraps(command)
        def run(path: Path | None, **others: Any) -> int:
            # With -o /dev/stdout, the summary must not end up in the file.
            is_taken = path and descriptor_of(path) == STANDARD_OUTPUT
            with redirect_stdout(sys.stderr if is_taken else sys.stdout):
                return command(path=path, **others)

        return run

    return decorate
