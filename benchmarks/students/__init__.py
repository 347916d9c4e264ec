"""Simulated students, for the tests and the benchmark. They use nothing of the marking code."""
