"""The options of Tree SHAP."""

from iml_tutor.core.options import Command
from iml_tutor.core.shared_options import CHANGES, GROUPS, ROW
from iml_tutor.methods.shapley.options import BY, GAME

COMMAND = Command("shapley", [ROW, CHANGES, BY, GROUPS], chosen_by=[(GAME, "tree-path")])
