"""A made-up table, and models of it whose effects are known."""

import numpy as np
import pandas as pd
from sklearn.ensemble import RandomForestRegressor

DATA = pd.DataFrame(
    np.random.default_rng(0).normal(size=(60, 5)) * [1, 2, 3, 4, 5], columns=[*"abcde"]
)
SLOPES = np.array([3, -1, 0.5, 0, 2])


def linear(frame):
    return frame.to_numpy() @ SLOPES + 7


def tangled(frame):
    a, b, c, d, e = np.asarray(frame).T
    return a * b * c + np.sin(d) * e + a


FOREST = RandomForestRegressor(5, random_state=0).fit(DATA, tangled(DATA))
