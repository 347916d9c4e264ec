"""A result's values as pandas objects. Only Python's users need wait for pandas to import."""

from typing import TYPE_CHECKING, Any, TypeAlias

from iml_tutor.core.notation import Array

if TYPE_CHECKING:
    import pandas as pd

Index: TypeAlias = "pd.Index"
Series: TypeAlias = "pd.Series"
DataFrame: TypeAlias = "pd.DataFrame"


def series(values: Array, index: Any, name: str) -> Series:
    import pandas as pd

    return pd.Series(values, index, name=name)


def data_frame(values: Any, index: Any, columns: list[str]) -> DataFrame:
    import pandas as pd

    return pd.DataFrame(values, index, columns)
