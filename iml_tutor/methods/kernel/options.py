"""The options of Kernel SHAP."""

from iml_tutor.core.option_kinds import WHOLE_NUMBER
from iml_tutor.core.options import Command, Option
from iml_tutor.core.shared_options import BACKGROUND, CHANGES, GROUPS, ROW
from iml_tutor.methods.shapley.options import METHOD

SAMPLES = Option(
    "samples", WHOLE_NUMBER, "N", "Coalitions to draw.", 2048, dial="20 50 100 200 500 1000 2048"
)
COMMAND = Command(
    "shapley", [SAMPLES, ROW, CHANGES, GROUPS, BACKGROUND], chosen_by=[(METHOD, "kernel")]
)
