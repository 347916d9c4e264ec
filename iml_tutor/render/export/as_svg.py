"""A picture as an SVG figure for a page."""

import io
import re
import warnings
from collections.abc import Callable

import matplotlib
from matplotlib.figure import Figure

LOOK = {
    "text.parse_math": False,  # a $ in a column's name is a dollar
    "svg.fonttype": "none",
    "svg.hashsalt": "iml-tutor",
    "font.size": 9,
    "axes.titlesize": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.formatter.useoffset": False,
    "figure.constrained_layout.use": True,
}


def svg(draw: Callable[[Figure], None], width: float) -> str:
    with matplotlib.rc_context(LOOK), warnings.catch_warnings():  # type: ignore[arg-type]
        warnings.filterwarnings("ignore", "Glyph")  # the browser brings the fonts
        figure, text = Figure((width, 0.45 * width)), io.StringIO()
        draw(figure)
        figure.savefig(
            text, format="svg", metadata=dict.fromkeys(["Creator", "Date", "Format", "Type"])
        )
    return re.sub(
        r' xmlns(:xlink)?="[^"]*"', "", "<svg" + text.getvalue().partition("<svg")[2], count=2
    )
