"""Correlations and ranks of many columns at once. A missing cell is NaN."""

import numpy as np

from grnbench.core.arrays import Floats, column_products, present, varies
from grnbench.core.scores import Scores
from grnbench.estimators import ranks

LEAST_SHARED = 3
"""Two points always lie on a line."""


def correlations(a: Floats, b: Floats | None = None, ranked: bool = False) -> Floats:
    """Correlate each column of `a` with each of `b` (or of `a`), over the rows that both have.

    Pearson's r, or Spearman's if `ranked`. It is 0 where either column is constant over those rows,
    and where they are fewer than three.
    """

    def prepared(values: Floats) -> Floats:
        return unit_columns(mid_ranks(values) if ranked else values)

    def against(columns: Floats, one: Floats) -> Floats:
        columns, copies = shared_rows(columns, one)
        return column_products(prepared(columns), prepared(copies))

    rows = present(a)[0] if b is None else present(a)[0] & present(b)[0]
    first = a[rows]
    second = first if b is None else b[rows]
    if len(first) < LEAST_SHARED:
        return np.zeros((first.shape[1], second.shape[1]))
    units = prepared(first)
    result = units.T @ (units if b is None else prepared(second))
    gapped = np.isnan(first).any(axis=0)
    whole = ~np.isnan(second).any(axis=0)
    for row in np.flatnonzero(gapped):
        todo = whole | (np.arange(whole.size) <= row) if b is None else slice(None)
        result[row, todo] = against(second[:, todo], first[:, row])
        if b is None:
            result[todo, row] = result[row, todo]
    if b is not None:
        for column in np.flatnonzero(~whole):
            result[~gapped, column] = against(first[:, ~gapped], second[:, column])
    return np.clip(result, -1, 1, out=result)


def mid_ranks(values: Floats) -> Floats:
    """Rank each column from 1 upwards. Tied values share their mean rank; NaN stays NaN."""
    missing = np.isnan(values)
    last = np.where(missing, np.finfo(np.float64).max, values)
    return np.where(missing, np.nan, ranks.mid_ranks(last) + 1)


def signed(association: Floats) -> Scores:
    """Score by the size of an association, and keep its sign."""
    return Scores(np.abs(association), signs=np.sign(association).astype(np.int8))


def unit_columns(values: Floats) -> Floats:
    """Give each column mean 0 and length 1. Missing cells and constant columns become 0."""
    known = ~np.isnan(values)
    means = values.sum(axis=0, where=known) / np.maximum(known.sum(axis=0), 1)
    centred = np.where(known & varies(values), values - means, 0.0)
    lengths = np.sqrt(column_products(centred, centred))
    return centred / np.where(lengths > 0, lengths, 1)


def shared_rows(columns: Floats, *partners: Floats) -> list[Floats]:
    """Copy each partner once a column, and blank the rows that the column or any partner lacks.

    A column that is left with fewer than three rows is blanked whole.
    """
    usable = ~np.isnan(columns) & ~np.isnan(partners).any(axis=0, keepdims=True).T
    usable &= usable.sum(axis=0) >= LEAST_SHARED
    return [np.where(usable, part, np.nan) for part in (columns, *(p[:, None] for p in partners))]
