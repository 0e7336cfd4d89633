"""The linear-Gaussian model."""

import numpy as np

from grnbench.core.arrays import ROUNDING, Floats
from grnbench.estimators.definition import estimator

MOST_EXPLAINED = 0.999999


def _from_squared_correlation(squared: Floats) -> Floats:
    return -0.5 * np.log1p(-np.minimum(squared, MOST_EXPLAINED))


def _all_pairs(columns: Floats) -> Floats:
    return _from_squared_correlation((columns.T @ columns / (len(columns) - 1)) ** 2)


def _basis(block: Floats) -> Floats:
    """Span a block of standardised columns, less the directions that are rounding error."""
    left, lengths, _ = np.linalg.svd(block, full_matrices=False)
    return left[:, lengths**2 > ROUNDING**1.5 * len(block)]


@estimator(all_pairs=_all_pairs, citation="Cover & Thomas 1991")
def gaussian(sources: Floats, target: Floats, condition: Floats) -> Floats:
    """Information between jointly normal variables: −½ ln(1 − ρ²) for partial correlation ρ."""
    known = _basis(condition)
    sources = sources - known @ (known.T @ sources)
    news = _basis(target - known @ (known.T @ target))
    total = np.einsum("ij,ij->j", sources, sources)
    explained = ((news.T @ sources) ** 2).sum(axis=0)
    left = total > ROUNDING**1.5 * len(sources)
    squared = np.divide(explained, total, out=np.zeros_like(total), where=left)
    return _from_squared_correlation(squared)
