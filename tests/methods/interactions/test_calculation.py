import numpy as np
import pytest
import shap

import iml_tutor
from iml_tutor.exercises.problem import read_problem
from iml_tutor.methods.interactions.calculation import Interactions
from tests.methods.made_up import DATA, FOREST


def test_interactions_equal_tree_explainers_and_a_closed_form():
    ours = Interactions(iml_tutor.shapley(DATA, FOREST, game="tree-path").calculation)
    theirs = shap.TreeExplainer(FOREST).shap_interaction_values(DATA.iloc[0])
    for a, b in np.ndindex(5, 5):
        assert (ours.main(a) if a == b else ours.interaction(a, b)).value == pytest.approx(
            theirs[a, b]
        )
    game = {"method": "interactions", "players": [*"ABC"], "worth": "A + 10*A*B + 12*A*B*C"}
    values = read_problem(game).calculation
    assert [values[f"interaction({pair})"].value for pair in ("B,A", "A,C")] == [8, 3]
