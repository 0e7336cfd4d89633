"""Estimators that count samples in cells."""
