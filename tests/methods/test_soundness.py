"""What holds for several methods alike."""

import numpy as np
import pandas as pd
import pytest

import iml_tutor
from iml_tutor import TutorError
from iml_tutor.data.made_up import built_in
from iml_tutor.exercises.solution import solution
from iml_tutor.methods.registry import library_check
from iml_tutor.study import Study
from tests.support import assert_sound, explain, text_of


@pytest.mark.parametrize("method", ["sampling", "kernel"])
def test_seventy_players_of_a_linear_model_are_estimated_without_error(method):
    random = np.random.default_rng(0)
    wide, slopes = pd.DataFrame(random.normal(size=(20, 70))).add_prefix("x"), np.arange(70)
    with pytest.raises(TutorError, match="method='sampling'"):
        iml_tutor.shapley(wide, lambda frame: frame @ slopes)
    samples = 3 if method == "sampling" else 600
    result = iml_tutor.shapley(wide, lambda frame: frame @ slopes, method=method, samples=samples)
    assert list(result.values) == pytest.approx(
        list(slopes * (wide.iloc[0] - wide.mean())), abs=1e-8
    )
    assert repr(result).startswith("Estimated")


@pytest.mark.parametrize("data", ["bikes", "loans"])
@pytest.mark.parametrize("model", ["forest", "linear"])
def test_each_is_sound_agrees_with_its_library_and_can_be_shown(data, model):
    features = (
        ("year", "weather", "temp", "humidity")
        if data == "bikes"
        else ("income", "district", "hour", "debt")
    )
    study, few = Study(model, features, 0.02, data=built_in(data)), {"background": 12}
    for calculation in [
        explain("sampling", study, samples=4, **few),
        explain("kernel", study, samples=12, **few),
        explain("interactions", study, **few),
        explain("ale", study, feature=features[2], grid=3, **few),
        explain("surrogate", study, samples=12, width=3, **few),
        explain("global-surrogate", study, depth=2, **few),
        explain("counterfactual", study, **few),
    ]:
        assert_sound(calculation)
        is_sampling = "se(" in str([step.id for step in calculation.steps()])
        assert library_check(calculation).status == ("skipped" if is_sampling else "agrees")
        assert all(text_of(solution(calculation, detail)) for detail in ("all", "summary", "none"))
