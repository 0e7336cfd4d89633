"""Estimators for continuous values."""
