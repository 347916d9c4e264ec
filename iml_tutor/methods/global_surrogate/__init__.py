"""A global surrogate tree."""
