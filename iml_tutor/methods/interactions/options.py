"""The options of Shapley interaction values."""

from iml_tutor.core.option_kinds import SWITCH
from iml_tutor.core.options import Command, Option
from iml_tutor.core.shared_options import BACKGROUND, CHANGES, GROUPS, ROW
from iml_tutor.methods.shapley.options import BY, GAME

INTERACTIONS = Option("interactions", SWITCH, "", "What each pair of players adds together.")
COMMAND = Command(
    "shapley", [ROW, CHANGES, BY, GAME, GROUPS, BACKGROUND], chosen_by=[(INTERACTIONS, True)]
)
