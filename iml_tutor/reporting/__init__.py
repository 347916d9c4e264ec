"""The report: the methods on one model, as one page."""
