"""Estimated Shapley values and ALE, put together from scikit-learn's parts."""

from dataclasses import replace

import numpy as np
import pandas as pd
from sklearn.linear_model import LinearRegression

from iml_tutor.methods.ale import Ale
from iml_tutor.methods.dependence import Dependence
from iml_tutor.methods.kernel import KernelShap
from iml_tutor.methods.sampling import SampledShapley
from iml_tutor.reference.check import Check
from iml_tutor.reference.with_sklearn import check_dependence
from iml_tutor.reference.worths import worths_anew


def skip_sampling(estimate: SampledShapley) -> Check:
    reason = "It draws other orderings, so its estimate would differ. Go by the standard errors."
    return Check.skipped("shap", "PermutationExplainer", reason)


def check_kernel(kernel: KernelShap) -> Check:
    """The last player gets what the others leave, which turns it into a plain regression."""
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
    return Check("scikit-learn", "LinearRegression", ours, theirs, note, precision=game.precision)


def check_ale(ale: Ale) -> Check:
    """An interval's local effect is the rise of its own rows' partial dependence across it."""
    cells, edges = ale.table.codes[:, ale.column].astype(float), range(len(ale.edges))
    intervals = pd.cut(cells, ale.edges.astype(float), labels=False, include_lowest=True)
    parts = (ale.table.with_rows(np.flatnonzero(intervals == k)) for k in edges[:-1])
    checks = [
        check_dependence(Dependence(ale.model, rows, [ale.column], [ale.edges[k : k + 2]]))
        for k, rows in enumerate(parts)
    ]
    rises = np.array([check.theirs[1] - check.theirs[0] for check in checks])
    heights = np.append(0, rises.cumsum())
    centre = np.average(heights[1:] - rises / 2, weights=np.bincount(intervals))
    ours = [*map(ale.local, edges[1:]), *map(ale.accumulated, edges[1:])]
    return replace(
        checks[0],
        ours=[*ours, ale.centre, *map(ale.ale, edges)],
        theirs=np.hstack([rises, heights[1:], centre, heights - centre]),
        note="It was asked interval by interval, for the rows in each.",
        scale=max(float(np.abs(check.theirs).max()) for check in checks),
    )
