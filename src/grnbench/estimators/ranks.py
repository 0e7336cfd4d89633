"""Rank each column from 0 upwards. Values that differ only by rounding error are tied."""

import numpy as np

from grnbench.core.arrays import Floats, Ints, Mask
from grnbench.core.columns import Columns

TIED = 1e-14
"""The relative gap within which neighbours tie. Ties chain, so it is far below `ROUNDING`."""


def mid_ranks(values: Floats) -> Floats:
    """Give tied values the mean of their ranks."""
    order, opens = _sorted_ties(values)
    starts = np.flatnonzero(opens)
    sizes = np.diff(starts, append=opens.size)
    middles = np.repeat(starts % len(values) + (sizes - 1) / 2, sizes).reshape(order.shape)
    ranks = np.empty(order.shape)
    np.put_along_axis(ranks, order, middles, axis=1)
    return ranks.T


def distinct_ranks(columns: Columns) -> Ints:
    """Break ties at random: two genes that both broke them by row would seem to be linked."""
    order, opens = _sorted_ties(columns.values)
    samples = np.arange(len(columns.values))
    tied = np.flatnonzero(~opens.all(axis=1))
    noise = np.take_along_axis(columns.take(samples, tied).noise().T, order[tied], axis=1)
    shuffle = np.lexsort((noise, opens[tied].cumsum(axis=1)))
    order[tied] = np.take_along_axis(order[tied], shuffle, axis=1)
    ranks = np.empty_like(order)
    np.put_along_axis(ranks, order, samples[None], axis=1)
    return ranks.T


def _sorted_ties(values: Floats) -> tuple[Ints, Mask]:
    """Give each column, as a row, its sorting order and the places where a new value starts."""
    rows = np.ascontiguousarray(values.T)
    order = np.argsort(rows, axis=1)
    ascending = np.take_along_axis(rows, order, axis=1)
    return order, np.diff(ascending, prepend=-np.inf) > TIED * np.abs(ascending)
