"""Measures of how two genes go together, which need no estimator."""
