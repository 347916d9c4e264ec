"""The Shapley values of all rows, and Shapley importance."""
