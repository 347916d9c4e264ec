"""A linear regression, fitted again by scikit-learn from the table itself."""

import numpy as np
from scipy import stats
from sklearn.linear_model import LinearRegression
from sklearn.preprocessing import OneHotEncoder, StandardScaler

from iml_tutor.core.notation import Array
from iml_tutor.course.statistics.regression.calculation import Regression
from iml_tutor.data.table import Column
from iml_tutor.reference.check import Check

LIBRARY = "scikit-learn"


def check(regression: Regression) -> Check:
    table, terms = regression.table, range(len(regression.terms))
    rows, target = np.hstack(list(map(_encoded, table.columns, table.codes.T))), regression.actuals
    fit = LinearRegression().fit(rows, target)
    scaled = StandardScaler().fit_transform(rows)
    standardised = LinearRegression().fit(scaled, target).coef_

    # scikit-learn has no p-values, so these are the textbook's: from σ² (XᵀX)⁻¹.
    freedom = len(rows) - len(terms)
    variance = np.sum((target - fit.predict(rows)) ** 2) / freedom
    errors = np.sqrt(variance * np.linalg.inv(scaled.T @ scaled).diagonal())
    chances = 2 * stats.t.sf(np.abs(standardised / errors), freedom)

    ours = [*map(regression.coef, terms), *map(regression.standardised, terms[1:])]
    return Check(
        LIBRARY,
        "LinearRegression",
        [*ours, *map(regression.p, terms[1:])],
        np.hstack([fit.intercept_, fit.coef_, standardised, chances]),
        own_scales=[float(np.std(target))] * len(standardised) + [1] * len(chances),
    )


def _encoded(column: Column, codes: Array) -> Array:
    if not column.categories:
        return codes[:, None]
    categories = [np.arange(len(column.categories), dtype=float)]
    encoder = OneHotEncoder(categories=categories, drop="first", sparse_output=False)
    return np.asarray(encoder.fit_transform(codes[:, None]))
