"""The options of sampled orderings."""

from iml_tutor.core.option_kinds import WHOLE_NUMBER
from iml_tutor.core.options import Command, Option
from iml_tutor.core.shared_options import BACKGROUND, CHANGES, GROUPS, ROW
from iml_tutor.methods.shapley.options import METHOD

SAMPLES = Option(
    "samples", WHOLE_NUMBER, "N", "Orderings to draw.", 100, dial="20 50 100 200 500 1000 2000"
)
COMMAND = Command(
    "shapley", [SAMPLES, ROW, CHANGES, GROUPS, BACKGROUND], chosen_by=[(METHOD, "sampling")]
)
