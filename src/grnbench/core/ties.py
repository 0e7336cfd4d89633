"""Ties are ties: scores that differ only by rounding error share a rank."""

import numpy as np

from grnbench.core.arrays import ROUNDING, Floats, Ints

NOTHING = 1e-14
"""The rounding error left in a score of 0, as a share of the largest score (or of 1, if less)."""


def block_starts(ascending: Floats) -> Ints:
    """Find where each block of tied scores starts, in scores sorted from low to high."""
    if not len(ascending):
        return np.zeros(0, dtype=np.intp)
    size = np.abs(ascending)
    floor = NOTHING * min(1.0, max(size[0], size[-1]))
    apart = np.diff(ascending) > np.maximum(ROUNDING * size[1:], floor)
    return np.flatnonzero(np.concatenate([[True], apart]))


def mean_ranks(scores: Floats) -> Floats:
    """Rank a vector from 1 upwards, giving tied scores their mean rank."""
    order = np.argsort(scores)
    starts = block_starts(scores[order])
    sizes = np.diff(starts, append=len(scores))
    ranks = np.empty(len(scores))
    ranks[order] = np.repeat(starts + (sizes + 1) / 2, sizes)
    return ranks
