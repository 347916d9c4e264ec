"""A regression has no options of its own."""

from iml_tutor.core.options import Command

COMMAND = Command("regression", [])
