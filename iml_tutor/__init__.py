"""A terminal tutor that opens up how machine-learning models are explained."""

from typing import TYPE_CHECKING, Any

from iml_tutor.core.errors import TutorError

if TYPE_CHECKING:
    from iml_tutor.api import (
        Result,
        ale,
        bikes,
        counterfactual,
        global_surrogate,
        importance,
        pdp,
        report,
        shapley,
        shapley_all,
        surrogate,
    )

__all__ = [
    "Result",
    "TutorError",
    "ale",
    "bikes",
    "counterfactual",
    "global_surrogate",
    "importance",
    "pdp",
    "report",
    "shapley",
    "shapley_all",
    "surrogate",
]


def __getattr__(name: str) -> Any:
    """The API needs pandas, for which the app and `--help` must not wait."""
    if name not in __all__:
        raise AttributeError(name)
    from iml_tutor import api

    return getattr(api, name)


def __dir__() -> list[str]:
    return __all__
