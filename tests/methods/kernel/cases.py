from iml_tutor.methods.kernel import calculation
from tests.methods.planting import A_LOST_ROW, BOOSTED, FEW, STUDY, instead

COMMAND = ["shapley", "--method", "kernel", "--samples", 24, *BOOSTED]
FAULTS = {
    "repeated draws count once": instead(
        calculation,
        "constrained_pseudo_inverse",
        lambda present, weights, solve=calculation.constrained_pseudo_inverse: solve(
            present, weights**0
        ),
    ),
    "a lost background row": A_LOST_ROW,
}
WORKINGS = {"usual": (STUDY, FEW)}
