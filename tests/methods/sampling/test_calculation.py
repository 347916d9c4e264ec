import numpy as np
import shap

import iml_tutor
from tests.methods.made_up import DATA, tangled


def test_standard_errors_cover_the_exact_value_as_often_as_they_should():
    explainer = shap.PermutationExplainer(tangled, DATA.to_numpy(), seed=0)
    theirs = explainer(DATA.to_numpy()[:1], max_evals=20_000, silent=True).values[0]
    runs = [
        iml_tutor.shapley(DATA, tangled, method="sampling", samples=40, seed=s) for s in range(60)
    ]
    errors = np.array([[run[f"se({name})"].value for name in DATA] for run in runs])
    scores = (np.array([run.values for run in runs]) - theirs) / errors
    assert abs(scores.mean()) < 0.2
    assert 0.85 < scores.std() < 1.25
