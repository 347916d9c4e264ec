from iml_tutor.core.rules import Rule, total
from iml_tutor.methods.interactions import calculation
from tests.methods.planting import A_LOST_ROW, FEW, MODEL, STUDY, instead, spoilt

COMMAND = ["shapley", "--interactions", *MODEL]
FAULTS = {
    "not halved": spoilt(calculation, "pair_weight", lambda weight, *_: 2 * weight),
    "both halves taken from the main effect": instead(
        calculation, "remainder", Rule(lambda x: x[0] - 2 * total(x[1:]), "")
    ),
    "a lost background row": A_LOST_ROW,
}
WORKINGS = {"usual": (STUDY, FEW)}
