"""The options of a local surrogate."""

from iml_tutor.core.option_kinds import NUMBER, WHOLE_NUMBER
from iml_tutor.core.options import Command, Option
from iml_tutor.core.shared_options import BACKGROUND, CHANGES, ROW

WIDTH = Option(
    "width",
    NUMBER,
    "W",
    "The kernel's width.  [default: 0.75 × √features]",
    dial="0.5 0.75 1 1.5 2 3 5",
)
SAMPLES = Option("samples", WHOLE_NUMBER, "N", "Perturbed rows.", 5000)
COMMAND = Command(
    "surrogate",
    [ROW, CHANGES, WIDTH, SAMPLES, BACKGROUND],
    "A readable stand-in for the model: local (LIME) or global.",
    "Fit a line to the model around one row; or, with --global, a short tree to all of it.",
)
