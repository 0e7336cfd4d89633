"""The box kernel."""

import numpy as np

from grnbench.core.arrays import Floats
from grnbench.core.columns import Columns
from grnbench.core.specs import Positive
from grnbench.estimators.definition import estimator


def _scaled(columns: Columns, standardise: bool = True) -> Floats:
    values = np.ascontiguousarray(columns.values, float)
    if not standardise:
        return values
    deviations = dict(zip(columns.names, values.std(axis=0, ddof=1), strict=True))
    scales = [deviations.get((gene, lag or 1), own) for (gene, lag), own in deviations.items()]
    return (values - values.mean(axis=0)) / scales


@estimator(prepare=_scaled, citation="Schreiber 2000")
def box(sources: Floats, target: Floats, condition: Floats, *, h: Positive = 0.1) -> Floats:
    """Counts of the samples within a fixed radius of each sample."""
    total = np.zeros(sources.shape[1])
    for x, y, z in zip(sources, target, condition, strict=True):
        in_z = (abs(condition - z) <= h).all(axis=1)
        in_y = (abs(target[in_z] - y) <= h).all(axis=1)
        in_x = abs(sources[in_z] - x) <= h
        total += np.log(in_x[in_y].sum(axis=0) * len(in_y) / (in_x.sum(axis=0) * in_y.sum()))
    return total / len(sources)
