"""A terminal tutor that opens up how machine-learning models are explained."""

from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING

from iml_tutor.core.errors import TutorError as TutorError

if TYPE_CHECKING:
    from iml_tutor.api import *  # noqa: F403
else:
    # The API needs pandas, for which the app and `--help` must not wait.

    def __getattr__(name: str) -> object:
        if name == "__all__":
            return __dir__()
        # `from iml_tutor import study` asks here first, and tools probe for private names.
        could_be_exported = name.isidentifier() and not name.startswith("_")
        if could_be_exported and not find_spec(f"iml_tutor.{name}") and name in __dir__():
            return getattr(import_module("iml_tutor.api"), name)
        raise AttributeError(f"module 'iml_tutor' has no attribute {name!r}")

    def __dir__() -> list[str]:
        api = import_module("iml_tutor.api")
        return sorted(name for name, value in vars(api).items() if callable(value))
