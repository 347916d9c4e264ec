from tests.methods.planting import FEW, MODEL, STUDY

COMMAND = ["shapley", "--method", "sampling", "--samples", 4, *MODEL]
FAULTS = {}  # no library draws the same orderings
WORKINGS = {"usual": (STUDY, FEW | {"samples": 30})}
