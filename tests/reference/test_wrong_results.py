"""Each check must see a wrong result. Every fault here is one that such code is known to have."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import iml_tutor
from iml_tutor.core.rules import Rule, total
from iml_tutor.core.steps import Step
from iml_tutor.course import results
from iml_tutor.methods import (
    ale,
    all_rows,
    counterfactual,
    global_surrogate,
    importance,
    interactions,
    kernel,
    shapley,
    surrogate,
    tree_shap,
)
from iml_tutor.methods.registry import library_check
from iml_tutor.models import fitted
from iml_tutor.reference.check import Check

MODEL = ["--model", "tree", "--features", "season,year,weather,temp,humidity", "--background", 60]
BOOSTED = ["--model", "boosting", *MODEL[2:]]
COMMANDS = {
    "shapley": ["shapley", *MODEL],
    "tree-path": ["shapley", "--game", "tree-path", *MODEL[:4]],
    "all-rows": ["shapley", "--all-rows", "--most-rows", 9, *MODEL],
    "interactions": ["shapley", "--interactions", *MODEL],
    "kernel": ["shapley", "--method", "kernel", "--samples", 24, *BOOSTED],
    "importance": ["importance", *MODEL[:4]],
    "pdp": ["pdp", "temp", "--grid", 4, "--ice", *MODEL],
    "ale": ["ale", "temp", "--grid", 7, *BOOSTED],
    "local": ["surrogate", "--samples", 200, *MODEL],
    "global": ["surrogate", "--global", "--depth", 2, *BOOSTED],
    "counterfactual": ["counterfactual", "--goal", 4500, *BOOSTED],
}


def instead(owner, name, wrong):
    return lambda patch: patch.setattr(owner, name, wrong)


def spoilt(owner, name, spoil):
    """`spoil` gets the right result, then the arguments. It serves for a property too."""

    def apply(patch):
        right = getattr(owner, name)
        function = getattr(right, "func", None) or getattr(right, "fget", right)

        def wrong(*arguments):
            return spoil(function(*arguments), *arguments)

        patch.setattr(owner, name, wrong if function is right else property(wrong))

    return apply


def afterwards(kind, spoil):
    """`spoil` changes a calculation once it is set up."""

    def apply(patch):
        set_up = kind.__init__

        def wrong(self, *arguments, **options):
            set_up(self, *arguments, **options)
            spoil(self)

        patch.setattr(kind, "__init__", wrong)

    return apply


def edges_go_up(self):
    cells = self.table.codes[:, self.column]
    self.intervals = np.minimum(self.edges.searchsorted(cells, "right"), len(self.edges) - 1)
    self.members = [np.flatnonzero(self.intervals == k) for k in range(len(self.edges))]


def medians(self):
    self.values = np.array([np.median(self.predictions[each.rows]) for each in self.branches])


def below_only(right, question, rows):
    return right if question.column.categories else rows[:, question.position] < question.value


def first_column_only(right, table, predictions):
    codes = table.codes * (np.arange(len(table.columns)) == 0)
    return BEST_QUESTION(replace(table, codes=codes), predictions)


def mirrored(found, search):
    """Each number moves as far, but the other way."""
    is_number = np.array([not column.categories for column in search.explained.columns])
    changes = []
    for change in found:
        own, numbers = search.row[list(change.columns)], is_number[list(change.columns)]
        values = np.where(numbers, 2 * own - change.values, change.values)
        changes.append(change._replace(values=values))
    return changes


BEST_QUESTION = global_surrogate.best_question
TREES, GAME, SEARCH = fitted.FittedTrees, tree_shap.TreePathGame, counterfactual.Counterfactuals
A_LOST_ROW = spoilt(TREES, "coalition_means", lambda worths, *_: worths * 59 / 60)
A_SHORTCUT_THAT_ROUNDS = spoilt(TREES, "predict_batch", lambda values, *_: values.round())
UNROOTED_FIDELITY = instead(fidelity, "explained", Rule(lambda x: 1 - (x[0] / x[1]) ** 0.5, ""))

FAULTS = {
    "shapley": {
        "equal weights": instead(shapley, "shapley_weight", lambda *counts: 1 / 16),
        "a lost background row": A_LOST_ROW,
    },
    "tree-path": {
        "even shares": instead(GAME, "share_rule", Rule(lambda samples: 0 * samples[0] + 0.5, "")),
        "yes and no swapped": spoilt(TREES, "answers", lambda answers, *_: ~answers),
    },
    "all-rows": {
        "rows out of order": spoilt(TREES, "shapley_shortcut", lambda values, *_: values[::-1]),
        "pushes that cancel": instead(all_rows, "mean_size", Rule(lambda x: np.mean(x, 0), "")),
    },
    "interactions": {
        "not halved": spoilt(interactions, "pair_weight", lambda weight, *_: 2 * weight),
        "both halves taken from the main effect": instead(
            interactions, "remainder", Rule(lambda x: x[0] - 2 * total(x[1:]), "")
        ),
        "a lost background row": A_LOST_ROW,
    },
    "kernel": {
        "repeated draws count once": instead(
            kernel,
            "constrained_says",
            lambda present, weights, says=kernel.constrained_pseudo_inverse: says(
                present, weights**0
            ),
        ),
        "a lost background row": A_LOST_ROW,
    },
    "importance": {
        "a ratio for the difference": instead(
            importance.Importance, "increase_rule", Rule(lambda x: x[0] / x[1], "")
        ),
        "spread by n − 1": instead(importance, "spread", Rule(lambda x: np.std(x, ddof=1), "")),
    },
    "pdp": {
        "the grid reversed": spoilt(TREES, "grid_means", lambda means, *_: means[::-1]),
        "rounded curves": A_SHORTCUT_THAT_ROUNDS,
    },
    "ale": {
        "lower minus upper": spoilt(ale.Ale, "effects", lambda effects, _: -effects),
        "a row on an edge goes up": afterwards(ale.Ale, edges_go_up),
        "not centred": spoilt(ale.Ale, "values", lambda values, _: values - values[0]),
        "centred on the edges": spoilt(ale.Ale, "values", lambda values, _: values - values.mean()),
    },
    "local": {
        "no half in the kernel": instead(
            surrogate, "bell", Rule(lambda x: np.exp(-((x[0] / x[1]) ** 2)), "")
        ),
        "offsets reversed": spoilt(surrogate, "offsets", lambda offsets, *_: -offsets),
        "offsets not scaled": spoilt(surrogate, "offsets", lambda gaps, *given: gaps * given[2]),
        "rounded predictions": A_SHORTCUT_THAT_ROUNDS,
        "fidelity from distances": UNROOTED_FIDELITY,
    },
    "global": {
        "medians for means": afterwards(global_surrogate.GlobalSurrogate, medians),
        "a poor question": spoilt(global_surrogate, "best_question", first_column_only),
        "a level short": instead(
            global_surrogate.GlobalSurrogate,
            "_grown",
            lambda self, branch, grown=global_surrogate.GlobalSurrogate._grown: (
                iter([branch]) if branch.answers else grown(self, branch)
            ),
        ),
        "< for ≤": spoilt(global_surrogate.Question, "of", below_only),
        "rounded predictions": A_SHORTCUT_THAT_ROUNDS,
        "fidelity from distances": UNROOTED_FIDELITY,
    },
    "counterfactual": {
        "moves not scaled": instead(counterfactual, "moved", Rule(lambda x: abs(x[0] - x[1]), "")),
        "pairs never tried": afterwards(
            SEARCH, lambda self: setattr(self, "tried", [c for c in self.tried if len(c) == 1])
        ),
        "near the goal will do": instead(
            counterfactual.Goal, "reached", lambda goal, values: values >= 0.9 * goal.value
        ),
        "later ones out of order": spoilt(SEARCH, "found", lambda f, _: [f[0], *f[:0:-1]]),
        "moved the wrong way": spoilt(SEARCH, "found", mirrored),
        "nothing found": spoilt(SEARCH, "found", lambda found, _: []),
    },
}


@pytest.mark.parametrize("command", COMMANDS)
def test_a_right_result_agrees(command, tutor_json):
    assert {check["status"] for check in tutor_json(*COMMANDS[command])["checks"]} == {"agrees"}


@pytest.mark.parametrize(("command", "fault"), [(c, f) for c in FAULTS for f in FAULTS[c]])
def test_a_wrong_result_disagrees(command, fault, tutor_json, monkeypatch):
    FAULTS[command][fault](monkeypatch)
    assert tutor_json(*COMMANDS[command], status=1)["checks"][0]["status"] == "disagrees"


@pytest.mark.parametrize("form", ["text", "markdown"])
@pytest.mark.parametrize(
    ("command", "fault"), [("ale", "not centred"), ("counterfactual", "nothing found")]
)
def test_a_reader_is_told_so(command, fault, form, tutor, monkeypatch):
    FAULTS[command][fault](monkeypatch)
    status, output, _ = tutor(*COMMANDS[command], "--format", form)
    assert status == 1
    assert "disagrees" in output


LESSON = """+++
id = "line"
title = "A line"

[calculations.line]
method = "regression"
features = ["season", "workingday", "temp", "windspeed"]
+++

## Does scikit-learn agree?

```show
view = "check"
of = "line"
```
"""


def last_category_left_out(design, table):
    """The dummies are then one place off from their names."""
    return np.column_stack([design[:, 0], table.codes[:, 0] == 0, design[:, 1:3], design[:, 4:]])


@pytest.mark.parametrize(
    "fault",
    [
        spoilt(regression, "says", lambda says, _: says.astype(np.float32)),
        spoilt(regression, "encoded", last_category_left_out),
        spoilt(regression, "_two_sided", lambda chance, *_: chance / 2),
        instead(regression, "spread", Rule(np.var, "")),
    ],
    ids=["single precision", "another first category", "one-sided", "variance for sd"],
)
def test_a_wrong_regression_fails_its_lesson(fault, tutor, tmp_path, monkeypatch):
    monkeypatch.setattr(results, "_calculated", results._calculated.__wrapped__)  # no cache
    (tmp_path / "01-line.md").write_text(LESSON)
    assert tutor("course", "lint", tmp_path)[0] == 0
    fault(monkeypatch)
    status, output, _ = tutor("course", "lint", tmp_path)
    assert status == 1
    assert "disagrees" in output


def test_every_kind_of_check_has_its_faults():
    """Sampled orderings are never checked. A new kind of check needs its faults above."""
    assert {kind.__name__ for kind in ASKED} == {
        *("Shapley", "AllRows", "Interactions", "KernelShap", "Importance", "Dependence", "Ale"),
        *("LocalSurrogate", "GlobalSurrogate", "Counterfactuals", "Regression", "SampledShapley"),
    }


def test_large_predictions_do_not_excuse_a_wrong_fidelity(monkeypatch):
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(40, 2)), columns=["a", "b"])

    def price(rows):
        return (3e5 + 1e5 * rows.a * rows.b).astype(np.float32)

    assert iml_tutor.surrogate(frame, price, samples=50).check().status == "agrees"
    UNROOTED_FIDELITY(monkeypatch)
    assert iml_tutor.surrogate(frame, price, samples=50).check().status == "disagrees"


@pytest.mark.parametrize("seed", range(12))
def test_questions_that_tie_and_gaps_are_no_disagreement(seed):
    cells = np.random.default_rng(seed).choice([0, 1, 2, np.nan], size=(16, 4))
    frame = pd.DataFrame(cells, columns=[*"abcd"])
    study = iml_tutor.shapley(frame, lambda rows: rows.sum(axis=1) % 2).study
    assert library_check(further.rules(study)).status == "agrees"


def test_the_difference_that_is_named_is_one_past_its_tolerance():
    ours = [Step("price", "", 1e6 + 1e-4, 2), Step("fidelity", "", 0.5 + 1e-6, 2)]
    check = Check("scikit-learn", "", ours, np.array([1e6, 0.5]), own_scales=[1])
    assert check.status == "disagrees"
    assert (check.max_difference, check.tolerance) == pytest.approx((1e-6, 1e-9))
