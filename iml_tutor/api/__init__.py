"""The methods as Python functions, on a DataFrame and a model. docs/python.md describes them."""

from iml_tutor.api.bike_table import bikes
from iml_tutor.api.one_row import counterfactual, shapley, surrogate
from iml_tutor.api.reporting import report
from iml_tutor.api.result import Result
from iml_tutor.api.whole_model import ale, global_surrogate, importance, pdp, shapley_all

__all__ = [
    "Result",
    "ale",
    "bikes",
    "counterfactual",
    "global_surrogate",
    "importance",
    "pdp",
    "report",
    "shapley",
    "shapley_all",
    "surrogate",
]
