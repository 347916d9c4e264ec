"""A regression on the training rows."""

from iml_tutor.course.statistics.regression.calculation import Regression
from iml_tutor.study import Study


def explain(study: Study) -> Regression:
    return Regression(study.training, study.table)
