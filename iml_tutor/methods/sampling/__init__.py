"""Shapley values, estimated from random orderings."""
