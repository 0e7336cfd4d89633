"""Algorithm 2 of Kraskov, Stögbauer and Grassberger."""

from grnbench.core.arrays import Floats
from grnbench.core.specs import Count, Whole
from grnbench.estimators.continuous._ksg import estimate, jittered, least_samples
from grnbench.estimators.definition import estimator


@estimator(prepare=jittered, least_samples=least_samples, citation="Kraskov et al. 2004")
def ksg2(
    sources: Floats, target: Floats, condition: Floats, *, k: Count = 4, theiler: Whole = 0
) -> Floats:
    """Nearest-neighbour estimate, algorithm 2."""
    return estimate(sources, target, condition, k, theiler, second=True)
