"""The correction of CLR: judge each value against the other values of its two genes."""

import numpy as np

from grnbench.core.arrays import ROUNDING, Floats

CELLS = 1 << 16
"""Cells worked on at a time, so that the result is the only new matrix."""


def background_corrected(
    by_source: Floats, by_target: Floats | None = None, symmetric: bool = False
) -> Floats:
    """Give √(z₁² + z₂²) for each cell ij of `by_target`, which is `by_source` if absent.

    z₁ sets the cell against row i of `by_source`, and z₂ against column j of `by_target`. Each
    uses the mean and sample deviation off the diagonal, and is 0 if negative or undefined.
    `symmetric` promises one symmetric matrix, whose lower half then needs no work.
    """
    values = by_source if by_target is None else by_target
    step = max(1, CELLS // len(values))
    blocks = [slice(start, start + step) for start in range(0, len(values), step)]
    row_mean, row_scale = np.hstack([_background(by_source, rows) for rows in blocks])
    column_mean, column_scale = row_mean, row_scale
    if not symmetric:
        column_mean, column_scale = np.hstack([_background(values.T, rows) for rows in blocks])
    corrected = np.empty(values.shape)
    for rows in blocks:
        columns = slice(rows.start if symmetric else 0, None)
        block = values[rows, columns].copy()
        squares = _squared_z(block, row_mean[rows, None], row_scale[rows, None])
        squares += _squared_z(block, column_mean[columns], column_scale[columns])
        corrected[rows, columns] = np.sqrt(squares, out=squares)
        if symmetric:
            corrected[columns, rows] = squares.T
    np.fill_diagonal(corrected, 0)
    return corrected


def _background(matrix: Floats, rows: slice) -> Floats:
    """Give the mean and the inverse deviation of some rows, without their diagonal cells."""
    others = len(matrix) - 1
    block = np.array(matrix[rows], dtype=np.float64, order="C")
    np.fill_diagonal(block[:, rows], 0)
    mean = block.sum(axis=1) / others
    block -= mean[:, None]
    np.fill_diagonal(block[:, rows], 0)
    deviation = np.sqrt(np.einsum("ij,ij->i", block, block) / max(1, others - 1))
    real = deviation > ROUNDING * np.abs(mean)
    return np.array([mean, np.divide(1, deviation, out=np.zeros_like(mean), where=real)])


def _squared_z(block: Floats, mean: Floats, scale: Floats) -> Floats:
    z = block - mean
    z *= scale
    np.maximum(z, np.zeros(z.shape[1]), out=z)  # A row is twice as fast as a number.
    return np.square(z, out=z)
