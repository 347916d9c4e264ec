import numpy as np

from iml_tutor.core.rules import Rule
from iml_tutor.course.statistics.regression import calculation
from tests.methods.planting import instead, spoilt


def last_category_left_out(design, table):
    """The dummies are then one place off from their names."""
    return np.column_stack([design[:, 0], table.codes[:, 0] == 0, design[:, 1:3], design[:, 4:]])


FAULTS = {
    "single precision": spoilt(
        calculation, "pseudo_inverse", lambda inverse, _: inverse.astype(np.float32)
    ),
    "another first category": spoilt(calculation, "encoded", last_category_left_out),
    "one-sided": spoilt(calculation, "_two_sided", lambda chance, *_: chance / 2),
    "variance for sd": instead(calculation, "spread", Rule(np.var, "")),
}
