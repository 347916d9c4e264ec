import numpy as np
import pandas as pd

import iml_tutor
from tests.methods.planting import (
    UNROOTED_FIDELITY,
)


def test_large_predictions_do_not_excuse_a_wrong_fidelity(monkeypatch):
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(40, 2)), columns=["a", "b"])

    def price(rows):
        return (3e5 + 1e5 * rows.a * rows.b).astype(np.float32)

    assert iml_tutor.surrogate(frame, price, samples=50).check().status == "agrees"
    UNROOTED_FIDELITY(monkeypatch)
    assert iml_tutor.surrogate(frame, price, samples=50).check().status == "disagrees"
