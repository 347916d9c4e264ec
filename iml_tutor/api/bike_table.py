"""The Python function that gives the lessons' table."""

import pandas as pd

from iml_tutor.data.bikes import load_bikes
from iml_tutor.data.frames import to_frame


def bikes() -> pd.DataFrame:
    """The bike table of the lessons, by date. Its target is `count`."""
    table = load_bikes()
    frame = to_frame(table.columns, table.codes).assign(count=table.target)
    return frame.astype({"count": int}).set_axis(pd.Index(table.labels, name="date"))
