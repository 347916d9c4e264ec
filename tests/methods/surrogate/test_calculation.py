import numpy as np
import pandas as pd
import pytest
from lime.lime_base import LimeBase
from sklearn.linear_model import LinearRegression

import iml_tutor
from iml_tutor import TutorError
from tests.methods.made_up import DATA, FOREST, SLOPES, linear


def test_a_local_surrogate_equals_limes_and_copies_a_linear_model():
    ours = iml_tutor.surrogate(DATA, FOREST, width=1.2, samples=500).calculation
    lime = LimeBase(lambda distances: np.sqrt(np.exp(-(distances**2) / 1.2**2)))
    scaled = (ours.samples.codes - DATA.iloc[0].to_numpy()) / DATA.std(ddof=0).to_numpy()
    labels = FOREST.predict(pd.DataFrame(ours.samples.codes, columns=DATA.columns))[:, None]
    intercept, slopes, score, _ = lime.explain_instance_with_data(
        scaled, labels, np.linalg.norm(scaled, axis=1), 0, 5, "none", LinearRegression()
    )
    assert list(ours.values) == pytest.approx([intercept, *dict(sorted(slopes)).values()])
    assert ours["fidelity"].value == pytest.approx(score)
    copy = iml_tutor.surrogate(DATA, linear)
    assert list(copy.values) == pytest.approx(list(SLOPES * DATA.std(ddof=0)), abs=1e-9)
    with pytest.raises(TutorError, match="Raise the width"):
        iml_tutor.surrogate(DATA, linear, width=0.01)


def test_a_surrogate_of_a_flat_model():
    flat = iml_tutor.surrogate(DATA.assign(c=0.1), lambda d: (d.a + 0.1) - d.a)
    assert (flat["fidelity"].value, flat.check().status) == (1, "agrees")
    assert "c + 1 " in repr(flat)
