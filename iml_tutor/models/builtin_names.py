"""The built-in models by name. Light enough to check an option without scikit-learn."""

import math

MODELS = {
    "forest": "random forest of 100 trees",
    "linear": "linear regression",
    "tree": "decision tree of depth 3",
    "boosting": "gradient boosting with 100 trees",
    "neural": "neural network with two hidden layers",
}
MOST_ROWS_A_TREE = 10_000  # or a forest's size would grow with the table's


def fewest_rows_to_split(rows: int, classes: int) -> int:
    """For a forest of classes, which would otherwise split on noise until each leaf is pure.

    A least size of leaves would stop that too, but hide every category that is rarer than a leaf.
    """
    rows_a_class = min(rows, MOST_ROWS_A_TREE) / classes
    return max(2, int(min(rows_a_class / 3, 4 * math.sqrt(rows_a_class))))


def fewest_rows_a_leaf(rows: int) -> int:
    """For shallow trees of classes, which would otherwise cut off single rows of a rare class."""
    return max(1, math.isqrt(min(rows, MOST_ROWS_A_TREE)) // 4)


def title_of(name: str, rows: int, *, for_classes: bool) -> str:
    if name == "linear" and for_classes:
        return "logistic regression"
    details = []
    if name in ("forest", "boosting") and rows > MOST_ROWS_A_TREE:
        details.append(f"each on a draw of {MOST_ROWS_A_TREE} rows")
    if for_classes and name == "forest":
        details.append("small nodes are not split")
    if for_classes and name in ("tree", "boosting") and (leaf := fewest_rows_a_leaf(rows)) > 1:
        details.append(f"at least {leaf} rows a leaf")
    return MODELS[name] + (f" ({'; '.join(details)})" if details else "")
