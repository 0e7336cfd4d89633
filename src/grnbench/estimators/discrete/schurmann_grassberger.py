"""Cell frequencies under a prior that is worth one sample."""

import numpy as np

from grnbench.core.arrays import Floats, Ints
from grnbench.estimators.binning import Bins
from grnbench.estimators.definition import estimator
from grnbench.estimators.discrete._tables import Tables, binned, information


def _entropy(margin: Tables, whole: Tables) -> Floats:
    return margin.smoothed_entropy(np.array([1 / (whole.samples + 1)]))


@estimator(**binned(_entropy), citation="Schürmann & Grassberger 1996")
def schurmann_grassberger(
    sources: Ints, target: Ints, condition: Ints, *, n: Bins | None = None
) -> Floats:
    """As `bins`, after one more sample is spread evenly over all cells of the joint table.

    It takes the same `n` and `cut`.
    """
    return information(_entropy, sources, target, condition, n)
