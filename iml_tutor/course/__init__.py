"""Lessons, the calculations that they ask for, and the learner's progress."""
