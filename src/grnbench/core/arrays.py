"""Array types, and the column operations that every stage needs."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.intp]
Mask = NDArray[np.bool_]
Labels = NDArray[np.str_]

ROUNDING = 1e-12
"""Values that differ by less than this share of their size differ only by rounding error."""


def varies(values: Floats) -> Mask:
    """Tell which columns move by more than rounding error. Missing cells are passed over."""
    high = np.fmax.reduce(values, axis=0, initial=-np.inf)
    low = np.fmin.reduce(values, axis=0, initial=np.inf)
    return high - low > ROUNDING * np.maximum(np.abs(high), np.abs(low))


def present(values: Floats) -> tuple[Mask, Mask]:
    """Mark the rows that have some value, and the rows that have every value."""
    missing = np.isnan(values).sum(axis=1)
    return missing < values.shape[1], missing == 0


def column_products(a: Floats, b: Floats) -> Floats:
    """Multiply each column of `a` with the same column of `b`."""
    return np.einsum("ij,ij->j", a, b)


def ranges(starts: Ints, sizes: Ints) -> Ints:
    """Give `range(start, start + size)` for each start and size, one after another."""
    return np.arange(sizes.sum()) + np.repeat(starts - np.cumsum(sizes) + sizes, sizes)


def standardise(values: Floats) -> Floats:
    """Give each complete column mean 0 and sample deviation 1. A constant one becomes 0."""
    centred = values - values.mean(axis=0)
    # Scaling by a power of two is exact, and keeps the squares of tiny or huge values finite.
    np.ldexp(centred, -np.frexp(np.abs(centred).max(axis=0))[1], out=centred)
    return np.divide(
        centred, centred.std(axis=0, ddof=1), out=np.zeros_like(centred), where=varies(values)
    )
