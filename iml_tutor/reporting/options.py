"""The options of the methods that the report passes on."""

from iml_tutor.core.shared_options import BACKGROUND, GROUPS
from iml_tutor.methods.importance.options import LOSS, REPEATS

REPORT_OPTIONS = (LOSS, REPEATS, GROUPS, BACKGROUND)
