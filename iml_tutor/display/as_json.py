"""Results as JSON, for scripts."""

import json
import math
from collections.abc import Iterable, Iterator
from fractions import Fraction
from itertools import chain
from typing import Any

from iml_tutor.methods.counterfactual import Counterfactuals
from iml_tutor.methods.dependence import Dependence
from iml_tutor.methods.global_surrogate import GlobalSurrogate
from iml_tutor.methods.sampling import SampledShapley
from iml_tutor.reference.check import Check
from iml_tutor.steps import Calculation, Detail, Step, each_once


def results_json(
    calculation: Calculation,
    asked: Detail | Step,
    checks: Iterable[Check],
    facts: dict[str, str],
    *,
    exact: bool,
) -> Iterator[str]:
    """One object, piece by piece, so that no step is kept once it is written."""
    yield "{"
    yield from _member("values", ((s.id, float(s.value)) for s in _steps(calculation, asked)))
    if exact:
        fractions = (s for s in _steps(calculation, asked) if isinstance(s.value, Fraction))
        yield from _member("exact", ((step.id, str(step.value)) for step in fractions))
    rest = {
        "checks": [_check_object(check) for check in checks],
        "estimate": calculation.is_estimate,
        **_in_words(calculation),
        "about": {name.lower().replace(" ", "_"): text for name, text in facts.items()},
    }
    yield json.dumps(rest, indent=1).removeprefix("{") + "\n"


def _member(name: str, pairs: Iterable[tuple[str, float | str]]) -> Iterator[str]:
    """An inner object, laid out as `json.dumps(indent=1)` does."""
    yield f'\n "{name}": {{'
    comma = ""
    for key, value in pairs:
        yield f"{comma}\n  {json.dumps(key)}: {json.dumps(value)}"
        comma = ","
    yield "\n }," if comma else "},"


def _steps(calculation: Calculation, asked: Detail | Step) -> Iterator[Step]:
    """No id twice. Remembering the ids takes memory, so it is done only where some recur."""
    if isinstance(asked, Step):
        return each_once(chain(asked.inputs, [asked]))
    match calculation:
        case SampledShapley() | Counterfactuals() | Dependence(own=Dependence()):
            return each_once(calculation.steps(asked))
    return calculation.steps(asked)


def _check_object(check: Check) -> dict[str, Any]:
    names = {"library": check.library, "function": check.function, "status": check.status}
    if check.status == "skipped":
        return names | {"max_difference": None, "tolerance": None, "reason": check.skipped_because}
    figures = {"max_difference": check.max_difference, "tolerance": check.tolerance}
    return names | {
        name: value if math.isfinite(value) else None for name, value in figures.items()
    }


def _in_words(calculation: Calculation) -> dict[str, Any]:
    """The parts of a result that are no numbers."""
    if isinstance(calculation, GlobalSurrogate):
        return {"rules": [branch.text for branch in calculation.branches]}
    if isinstance(calculation, Counterfactuals):
        columns = calculation.explained.columns
        pairs = (zip(each.columns, each.values, strict=True) for each in calculation.found)
        return {
            "changes": [{columns[c].name: columns[c].text(v) for c, v in each} for each in pairs]
        }
    return {}
