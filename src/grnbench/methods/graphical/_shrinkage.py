"""Partial correlations from a correlation matrix that is shrunk towards the identity."""

import numpy as np

from grnbench.core.arrays import ROUNDING, Floats
from grnbench.methods.budget import refuse_if_slow
from grnbench.methods.correlation import unit_columns

LEAST_INTENSITY = 1e-12
"""Keeps the matrix invertible when genes are collinear and their correlations are certain."""


def shrunk_partials(name: str, values: Floats) -> tuple[Floats, Floats]:
    """Give each pair's partial correlation, and each gene's standardised partial variance."""
    samples, genes = values.shape
    refuse_if_slow(name, 5e-10 * min(samples, genes) ** 2 * max(samples, genes))
    units = unit_columns(values)
    _, lengths, axes = np.linalg.svd(units, full_matrices=False)
    intensity = _intensity(units, lengths)
    # With fewer samples than genes, the directions that the samples miss have one eigenvalue.
    unseen = 1 / intensity if samples < genes else 1.0
    precision = (axes.T * (1 / ((1 - intensity) * lengths**2 + intensity) - unseen)) @ axes
    precision[np.diag_indices(genes)] += unseen
    variances = 1 / precision.diagonal()
    return -(precision + precision.T) / 2 * np.sqrt(np.outer(variances, variances)), variances


def _intensity(units: Floats, lengths: Floats) -> float:
    """Divide the summed variances of the correlations by their summed squares."""
    samples, genes = units.shape
    squares = (lengths**4).sum() - genes
    if squares <= ROUNDING * genes:
        return 1.0
    products = ((units**2).sum(axis=1) ** 2).sum() - (units**4).sum()
    variances = (samples * products - squares) / (samples - 1)
    return float(np.clip(variances / squares, LEAST_INTENSITY, 1))
