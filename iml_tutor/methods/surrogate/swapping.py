"""A fitted surrogate again, with some part swapped and without asking the model anew."""

from copy import copy
from typing import Any, TypeVar

from iml_tutor.core.steps import Calculation

C = TypeVar("C", bound=Calculation)


def swapped(surrogate: C, **parts: Any) -> C:
    """Its cached properties, which its class declares, are dropped and so worked out afresh."""
    other = copy(surrogate)
    kept = {name: part for name, part in vars(other).items() if not hasattr(type(other), name)}
    other.__dict__ = kept | parts
    return other
