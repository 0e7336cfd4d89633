"""Scores against the truth, and whether the differences between methods are real."""
