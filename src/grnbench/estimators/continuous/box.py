"""The box kernel."""

import numpy as np

from grnbench.core.arrays import Floats, Ints
from grnbench.core.columns import Columns
from grnbench.core.specs import Positive
from grnbench.estimators.continuous._lanes import (
    WIDTH,
    count_near,
    in_blocks,
    kernel,
    lanes,
    load,
    look_up,
    store,
)
from grnbench.estimators.continuous._tree import Space
from grnbench.estimators.definition import estimator

WIDEST_SWEEP = 2000
"""The mean number of samples to compare with each, past which trees beat a sweep with full lanes."""


def _scaled(columns: Columns, standardise: bool = True) -> Floats:
    values = np.ascontiguousarray(columns.values, float)
    if not standardise:
        return values
    deviations = dict(zip(columns.names, values.std(axis=0, ddof=1), strict=True))
    scales = [
        deviations.get((gene, lag or 1), deviations[gene, lag]) for gene, lag in columns.names
    ]
    return (values - values.mean(axis=0)) / scales


@estimator(prepare=_scaled, citation="Schreiber 2000")
def box(sources: Floats, target: Floats, condition: Floats, *, h: Positive = 0.1) -> Floats:
    """Counts of the samples within a fixed radius of each: ⟨ln(n_xyz n_z / (n_xz n_yz))⟩.

    A count takes the samples at most `h` away in every column, the sample itself included. `h` is
    in standard deviations, or in the data's own units if `standardise` is false. As in JIDT, a
    gene's next value is measured in the deviation of its previous one. There is no bias
    correction, and with few samples or a small `h` the bias is most of the estimate.
    """
    samples, count = sources.shape
    widest = WIDEST_SWEEP * min(count, WIDTH) // WIDTH
    compared = float(samples)
    if samples > widest and condition.shape[1]:
        compared = Space.of(condition[:, :1]).count(np.full((1, samples), h)).mean()
    search = _by_sweep if compared <= widest else _by_trees
    return (
        search(sources, target, condition, float(h), np.log(np.arange(samples + 1).clip(1)))
        / samples
    )


def _by_trees(sources: Floats, target: Floats, condition: Floats, h: float, log: Floats) -> Floats:
    def log_counts(space: Space) -> float:
        return log[space.count(np.full(space.points.shape, h))].sum()

    z = Space.of(condition)
    yz = Space.of(target) * z
    xs = (Space.of(source[:, None]) for source in sources.T)
    totals = np.array([log_counts(x * yz) - log_counts(x * z) for x in xs])
    return totals + (log_counts(z) - log_counts(yz))


def _by_sweep(sources: Floats, target: Floats, condition: Floats, h: float, log: Floats) -> Floats:
    line = condition[:, 0] if condition.shape[1] else np.zeros(len(target))
    order = line.argsort()
    blocks = in_blocks(sources)
    totals = np.zeros((len(blocks), WIDTH))
    sorted_ = line[order], condition[order, 1:].copy(), target[order]
    _sweep(blocks, *sorted_, order, h, log, *np.empty((2, len(order)), np.intp), totals)
    return totals.ravel()[: sources.shape[1]]


@kernel
def _sweep(
    x: Floats,
    line: Floats,
    z: Floats,
    y: Floats,
    order: Ints,
    h: float,
    log: Floats,
    in_both: Ints,
    in_z: Ints,
    totals: Floats,
) -> None:
    """Slide a window along the condition's first column, `line`; `z` holds its other columns.

    The samples near in y and z, and those near in z alone, are listed once for all sources.
    """
    first = last = 0
    for place in range(len(order)):
        while line[place] - line[first] > h:
            first += 1
        while last < len(order) and line[last] - line[place] <= h:
            last += 1
        both = alone = 0
        for other in range(np.uintp(first), np.uintp(last)):
            near_z = near_y = True
            for column in range(z.shape[1]):
                near_z &= abs(z[other, column] - z[place, column]) <= h
            for column in range(y.shape[1]):
                near_y &= abs(y[other, column] - y[place, column]) <= h
            in_both[np.uintp(both)] = in_z[np.uintp(alone)] = order[other]
            both += near_z & near_y
            alone += near_z & (not near_y)
        for block in range(len(x)):
            own = load(x, (block, order[place]))
            nxyz = count_near(x, block, in_both, both, own, lanes(h))
            nxz = nxyz + count_near(x, block, in_z, alone, own, lanes(h))
            term = (look_up(log, nxyz) - look_up(log, nxz)) + (log[both + alone] - log[both])
            store(totals, (block,), load(totals, (block,)) + term)
