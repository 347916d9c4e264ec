"""Friedman's H-statistic."""
