"""Which library answers for which calculation."""

from collections.abc import Callable
from pkgutil import resolve_name

from iml_tutor.errors import TutorError
from iml_tutor.methods.ale import Ale
from iml_tutor.methods.all_rows import AllRows
from iml_tutor.methods.counterfactual import Counterfactuals
from iml_tutor.methods.dependence import Dependence
from iml_tutor.methods.global_surrogate import GlobalSurrogate
from iml_tutor.methods.importance import Importance
from iml_tutor.methods.interactions import Interactions
from iml_tutor.methods.kernel import KernelShap
from iml_tutor.methods.regression import Regression
from iml_tutor.methods.sampling import SampledShapley
from iml_tutor.methods.shapley import Shapley
from iml_tutor.methods.surrogate import LocalSurrogate
from iml_tutor.progress import report
from iml_tutor.reference.check import Check
from iml_tutor.steps import Calculation

ASKED: dict[type, tuple[str, str]] = {  # the package, and our function that asks it
    SampledShapley: ("shap", "further:skip_sampling"),
    KernelShap: ("scikit-learn", "further:check_kernel"),
    Interactions: ("shap", "with_shap:check_interactions"),
    Ale: ("scikit-learn", "further:check_ale"),
    LocalSurrogate: ("scikit-learn", "surrogates:check_local_surrogate"),
    GlobalSurrogate: ("scikit-learn", "surrogates:check_global_surrogate"),
    Counterfactuals: ("scikit-learn", "counterfactuals:check_counterfactuals"),
    Shapley: ("shap", "with_shap:check_shapley"),
    AllRows: ("shap", "with_shap:check_all_rows"),
    Importance: ("scikit-learn", "with_sklearn:check_importance"),
    Dependence: ("scikit-learn", "with_sklearn:check_dependence"),
    Regression: ("scikit-learn", "regression:check_regression"),
}


def library_checks(calculation: Calculation) -> list[Check]:
    """One for the calculation, and one for any other that is shown with it."""
    checks = [library_check(calculation)]
    if isinstance(calculation, AllRows) and calculation.importance:
        checks.append(library_check(calculation.importance))
    if isinstance(calculation, Interactions):
        checks.append(library_check(calculation.shapley))
    return checks


def library_check(calculation: Calculation) -> Check:
    kind = next((kind for kind in type(calculation).__mro__ if kind in ASKED), None)
    if kind is None:
        raise TutorError("No library is asked about this kind of calculation.")
    if kind is KernelShap and not calculation.is_estimate:
        kind = Shapley  # with every coalition, it must give the exact values
    package, name = ASKED[kind]
    report(f"Asking {package} for the same result")
    # The libraries take seconds to import, so each is imported only when it is asked.
    ask: Callable[[Calculation], Check] = resolve_name(f"iml_tutor.reference.{name}")
    try:
        return ask(calculation)
    except (ValueError, MemoryError) as error:
        return Check.skipped(package, "", f"It refused: {' '.join(str(error).split())[:200]}")
