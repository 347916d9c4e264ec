from iml_tutor.methods.shapley import calculation
from tests.methods.planting import A_LOST_ROW, FEW, MODEL, STUDY, instead

COMMAND = ["shapley", *MODEL]
FAULTS = {
    "equal weights": instead(calculation, "shapley_weight", lambda *counts: 1 / 16),
    "a lost background row": A_LOST_ROW,
}
WORKINGS = {"coalitions": (STUDY, FEW), "orderings": (STUDY, FEW | {"by": "orderings"})}
