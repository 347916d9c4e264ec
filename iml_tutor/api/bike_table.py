"""The Python function that gives the lessons' table."""

import pandas as pd

from iml_tutor.data.bikes import load_bikes
from iml_tutor.data.frames import to_frame


def bikes() -> pd.DataFrame:
    """Load the table of daily bike rentals that the lessons use.

    It holds the rentals of Capital Bikeshare, Washington DC, in 2011 and 2012. It is adapted
    from the Bike Sharing data set [1]_, under the CC BY 4.0 licence, and comes with the package.

    Returns
    -------
    pandas.DataFrame of shape (731, 11)
        One row a day, indexed by the date as text, such as "2011-09-07". The target is
        ``count``. The features are ``season``, ``year``, ``holiday``, ``workingday``,
        ``weekday``, ``weather``, ``temp`` and ``feel_temp`` (°C), ``humidity`` (%) and
        ``windspeed``.

    See Also
    --------
    report : A first look at a model of any table.

    References
    ----------
    .. [1] Fanaee-T, "Bike Sharing", UCI Machine Learning Repository, doi:10.24432/C5W894.

    Examples
    --------
    >>> import iml_tutor
    >>> days = iml_tutor.bikes()
    >>> days.shape
    (731, 11)
    >>> days.loc["2011-09-07", "weather"]
    'light rain'
    """
    table = load_bikes()
    frame = to_frame(table.columns, table.codes).assign(count=table.target)
    return frame.astype({"count": int}).set_axis(pd.Index(table.labels, name="date"))
