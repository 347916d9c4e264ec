"""Kernel SHAP, asked of scikit-learn's regression; with every coalition, of shap."""

import numpy as np
from sklearn.linear_model import LinearRegression

from iml_tutor.methods.kernel.calculation import KernelShap
from iml_tutor.methods.registry import METHODS
from iml_tutor.methods.shapley.worths_anew import worths_anew
from iml_tutor.reference.check import Check

LIBRARY = "scikit-learn"


def check(kernel: KernelShap) -> Check:
    """The last player gets what the others leave, which turns it into a plain regression."""
    if not kernel.is_estimate:  # then it must give the exact values
        return METHODS["shapley"].check(kernel)
    game = kernel.game
    (nobody, *worths, everyone), trusted = worths_anew(game, [0, *kernel.used, game.everyone])
    members = (set(game.names(coalition)) for coalition in kernel.used)
    present = np.array([[player in names for player in game.players] for names in members], float)
    last = present[:, -1:]
    gains = np.array(worths) - nobody - last[:, 0] * (everyone - nobody)
    fit = LinearRegression(fit_intercept=False).fit(present[:, :-1] - last, gains, kernel.counts)
    ours = [game.worth(0), *kernel.phis]
    theirs = np.array([nobody, *fit.coef_, everyone - nobody - fit.coef_.sum()])
    note = "That checks the regression on the same coalitions; the values are still estimates."
    note = f"{note} {trusted}".rstrip()
    return Check(LIBRARY, "LinearRegression", ours, theirs, note, precision=game.precision)
