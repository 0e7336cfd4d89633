"""Experiments on a network, integrated by tellurium."""
