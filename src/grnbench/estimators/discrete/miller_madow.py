"""The plug-in estimator, less its first-order bias."""

from grnbench.core.arrays import Floats, Ints
from grnbench.estimators.binning import Bins
from grnbench.estimators.definition import estimator
from grnbench.estimators.discrete._tables import Tables, binned, information


def _entropy(margin: Tables, whole: Tables) -> Floats:
    return margin.entropy() + (margin.occupied() - 1) / (2 * margin.samples)


@estimator(**binned(_entropy), citation="Miller 1955")
def miller_madow(sources: Ints, target: Ints, condition: Ints, *, n: Bins | None = None) -> Floats:
    """As `bins`, with (occupied cells − 1) / 2M added to each entropy.

    It takes the same `n` and `cut`, and can be negative.
    """
    return information(_entropy, sources, target, condition, n)
