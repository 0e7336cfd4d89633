"""Gaussian graphical models: correlations with other genes held fixed."""
