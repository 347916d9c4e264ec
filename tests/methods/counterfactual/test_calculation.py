import iml_tutor
from tests.methods.made_up import DATA, linear


def test_a_linear_model_is_flipped_by_its_strongest_free_feature():
    goal = linear(DATA)[0] + 2
    for fixed, strongest in [([], "e"), (["e"], "a")]:
        found = iml_tutor.counterfactual(DATA, linear, goal=goal, fixed=fixed)
        moves = found.values.iloc[0] - DATA.iloc[0]
        assert moves.abs().idxmax() == strongest
        assert (linear(found.values) >= goal).all()
        assert (found.values[fixed] == DATA[fixed].iloc[0]).all(axis=None)
    exact = iml_tutor.counterfactual(DATA, linear, goal=goal)["distance(1)"].value
    assert 1 <= exact / (2 / (2 * DATA.e.std(ddof=0))) < 1.3  # up to one step of the grid
    assert iml_tutor.counterfactual(DATA, linear, goal=1e6).values.empty
