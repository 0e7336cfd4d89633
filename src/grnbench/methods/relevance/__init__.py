"""Mutual information, and the methods that start from its matrix."""
