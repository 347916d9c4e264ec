"""The options of counterfactuals."""

from iml_tutor.core.option_kinds import NAMES, NUMBER, WHOLE_NUMBER
from iml_tutor.core.options import Command, Option
from iml_tutor.core.shared_options import BACKGROUND, CHANGES, ROW

GOAL = Option("goal", NUMBER, "V", "To reach.  [default: across 0.5; or the mean]")
FIXED = Option("fixed", NAMES, "A,B,...", "Features that must not change.", (), dial="")
MOST_CHANGES = Option("most_changes", WHOLE_NUMBER, "N", "Features changed at once, up to 3.", 2)
COMMAND = Command(
    "counterfactual",
    [ROW, CHANGES, GOAL, FIXED, MOST_CHANGES, BACKGROUND],
    "The smallest change that flips a prediction.",
    "Find the smallest changes to one row that take its prediction to a goal.",
)
