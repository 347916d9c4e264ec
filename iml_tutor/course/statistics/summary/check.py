"""No library is asked about a table's summary."""

from iml_tutor.core.errors import TutorError
from iml_tutor.course.statistics.summary.calculation import Summary
from iml_tutor.reference.check import Check


def check(summary: Summary) -> Check:
    raise TutorError("No library is asked about this kind of calculation.")
