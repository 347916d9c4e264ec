"""Games, and their exact Shapley values."""
