"""Shapley interaction values on a table and a model."""

from typing import Any

from iml_tutor.methods.interactions.calculation import Interactions
from iml_tutor.methods.shapley import explain as shapley
from iml_tutor.study import Study


def explain(study: Study, **options: Any) -> Interactions:
    return Interactions(shapley.explain(study, **options))
