"""Intervals and tests over networks, which are the independent units of a benchmark."""

import numpy as np
from scipy.special import stdtr

from grnbench.core.arrays import ROUNDING, Floats
from grnbench.core.seeds import stream

RESAMPLES = 2000
LEVEL = 0.05


def bootstrap_interval(values: Floats) -> tuple[float, float]:
    """Give the 95% percentile bootstrap interval of the mean; NaN for a single value."""
    count = len(values)
    if count < 2:
        return np.nan, np.nan
    means = values[stream(0, "bootstrap").integers(count, size=(RESAMPLES, count))].mean(axis=1)
    low, high = np.quantile(means, [LEVEL / 2, 1 - LEVEL / 2])
    return float(low), float(high)


def p_above_zero(differences: Floats) -> Floats:
    """Test by one-sided t-test whether each column's mean is above 0, passing over NaN.

    A column with fewer than two values cannot be tested, and gives NaN.
    """
    known = ~np.isnan(differences)
    count = known.sum(axis=0)
    with np.errstate(divide="ignore", invalid="ignore"):
        mean = np.nansum(differences, axis=0) / count
        error = np.sqrt(np.nansum((differences - mean) ** 2, axis=0) / (count * (count - 1)))
        t = np.where(np.abs(mean) > ROUNDING, mean / error, 0)
    return np.where(count > 1, stdtr(count - 1, -t), np.nan)


def p_not_zero(differences: Floats) -> Floats:
    """The two-sided form of `p_above_zero`."""
    return 2 * np.minimum(p_above_zero(differences), p_above_zero(-differences))


def holm(p_values: Floats) -> Floats:
    """Adjust p-values so that the chance of any false finding among them stays at the level."""
    order = np.argsort(p_values)[: np.count_nonzero(~np.isnan(p_values))]
    adjusted = np.full(len(p_values), np.nan)
    adjusted[order] = np.maximum.accumulate(p_values[order] * np.arange(len(order), 0, -1))
    return np.minimum(adjusted, 1)
