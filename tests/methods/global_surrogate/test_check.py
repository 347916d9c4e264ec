import numpy as np
import pandas as pd
import pytest

import iml_tutor
from iml_tutor.methods.registry import library_check
from tests.support import explain


@pytest.mark.parametrize("seed", range(12))
def test_questions_that_tie_and_gaps_are_no_disagreement(seed):
    cells = np.random.default_rng(seed).choice([0, 1, 2, np.nan], size=(16, 4))
    frame = pd.DataFrame(cells, columns=[*"abcd"])
    study = iml_tutor.shapley(frame, lambda rows: rows.sum(axis=1) % 2).study
    assert library_check(explain("global-surrogate", study)).status == "agrees"
