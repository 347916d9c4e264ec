"""A global surrogate on a table and a model."""

from iml_tutor.core.errors import TutorError
from iml_tutor.core.shared_options import Background
from iml_tutor.methods.global_surrogate.calculation import GlobalSurrogate
from iml_tutor.study import Study

DEEPEST_SURROGATE = 6


def explain(study: Study, *, depth: int, background: Background) -> GlobalSurrogate:
    """Judged on the held-out rows, if there are any."""
    if not 1 <= depth <= DEEPEST_SURROGATE:
        raise TutorError(f"The depth must be from 1 to {DEEPEST_SURROGATE}, not {depth}.")
    rows = study.background(background)
    return GlobalSurrogate(
        study.model, rows, depth, study.held_out if len(study.held_out) > 1 else rows
    )
