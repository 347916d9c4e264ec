"""The options of Friedman's H-statistic."""

from iml_tutor.core.option_kinds import SOME_FEATURES, WHOLE_NUMBER
from iml_tutor.core.options import Command, Option
from iml_tutor.core.shared_options import BACKGROUND

PAIR = Option("pair", SOME_FEATURES, "[FEATURE FEATURE]", "", ())
MOST_ROWS = Option(
    "most_rows",
    WHOLE_NUMBER,
    "N",
    "Use a sample of so many background rows.",
    dial="20 50 100 300",
    in_lab=50,
)
COMMAND = Command(
    "hstat",
    [PAIR, MOST_ROWS, BACKGROUND],
    "Friedman's H: how strongly features interact.",
    "Friedman's H of one pair of features, of one feature with all others, or of all of them.",
)
