"""The James-Stein estimator of cell frequencies."""

import numpy as np

from grnbench.core.arrays import Floats, Ints
from grnbench.estimators.binning import Bins
from grnbench.estimators.definition import estimator
from grnbench.estimators.discrete._tables import Tables, binned, information


def _entropy(margin: Tables, whole: Tables) -> Floats:
    squares = np.einsum("ij,ij->i", whole.counts, whole.counts) / whole.samples**2
    divisor = (whole.samples - 1) * (squares - np.exp(-whole.log_cells))
    weight = np.divide(1 - squares, divisor, out=np.ones(len(squares)), where=divisor > 0)
    return margin.smoothed_entropy(np.minimum(weight, 1))


@estimator(**binned(_entropy), citation="Hausser & Strimmer 2009")
def shrink(sources: Ints, target: Ints, condition: Ints, *, n: Bins | None = None) -> Floats:
    """As `bins`, after the joint table is shrunk towards the uniform one.

    It takes the same `n` and `cut`. The data set the intensity, and empty cells count. A table
    that looks uniform is shrunk all the way, and scores 0.
    """
    return information(_entropy, sources, target, condition, n)
