"""No problem to work by hand yet."""

from typing import Any

from iml_tutor.methods.parts import ProblemFormat

FORMATS: dict[str, ProblemFormat[Any]] = {}
