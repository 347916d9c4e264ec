from dataclasses import replace

import numpy as np

from iml_tutor.methods.global_surrogate import calculation
from tests.methods.planting import (
    A_SHORTCUT_THAT_ROUNDS,
    BOOSTED,
    FEW,
    STUDY,
    UNROOTED_FIDELITY,
    afterwards,
    instead,
    spoilt,
)

BEST_QUESTION = calculation.best_question


def medians(self):
    self.values = np.array([np.median(self.predictions[each.rows]) for each in self.branches])


def below_only(right, question, rows):
    return right if question.column.categories else rows[:, question.position] < question.value


def first_column_only(right, table, predictions):
    codes = table.codes * (np.arange(len(table.columns)) == 0)
    return BEST_QUESTION(replace(table, codes=codes), predictions)


COMMAND = ["surrogate", "--global", "--depth", 2, *BOOSTED]
FAULTS = {
    "medians for means": afterwards(calculation.GlobalSurrogate, medians),
    "a poor question": spoilt(calculation, "best_question", first_column_only),
    "a level short": instead(
        calculation.GlobalSurrogate,
        "_grown",
        lambda self, branch, grown=calculation.GlobalSurrogate._grown: (
            iter([branch]) if branch.answers else grown(self, branch)
        ),
    ),
    "< for ≤": spoilt(calculation.Condition, "of", below_only),
    "rounded predictions": A_SHORTCUT_THAT_ROUNDS,
    "fidelity from distances": UNROOTED_FIDELITY,
}
WORKINGS = {"usual": (STUDY, FEW)}
