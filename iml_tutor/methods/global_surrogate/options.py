"""The options of a global surrogate."""

from iml_tutor.core.option_kinds import SWITCH, WHOLE_NUMBER
from iml_tutor.core.options import Command, Option
from iml_tutor.core.shared_options import BACKGROUND

GLOBAL = Option(
    "whole_model", SWITCH, "", "Turn the whole model into a few rules instead.", flags=("--global",)
)
DEPTH = Option("depth", WHOLE_NUMBER, "N", "Questions a rule may ask.", 3, dial="1 2 3 4")
COMMAND = Command(
    "surrogate", [DEPTH, BACKGROUND], chosen_by=[(GLOBAL, True)], function="global_surrogate"
)
