"""A global surrogate on a table and a model."""

from iml_tutor.core.errors import TutorError
from iml_tutor.core.shared_options import Background
from iml_tutor.methods.global_surrogate.calculation import DEPTHS, GlobalSurrogate
from iml_tutor.study import Study


def explain(study: Study, *, depth: int, background: Background) -> GlobalSurrogate:
    """Judged on the held-out rows, if there are any."""
    if depth not in DEPTHS:
        raise TutorError(f"The depth must be from 1 to {DEPTHS[-1]}, not {depth}.")
    rows = study.background(background)
    return GlobalSurrogate(
        study.model, rows, depth, study.held_out if len(study.held_out) > 1 else rows
    )
