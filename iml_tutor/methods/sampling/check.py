"""Why no library is asked about sampled orderings."""

from iml_tutor.methods.sampling.calculation import SampledShapley
from iml_tutor.reference.check import Check

LIBRARY = "shap"


def check(estimate: SampledShapley) -> Check:
    reason = "It draws other orderings, so its estimate would differ. Go by the standard errors."
    return Check.skipped(LIBRARY, "PermutationExplainer", reason)
