"""Shapley interaction values."""
