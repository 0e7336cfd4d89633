"""KSG for short series: eight sources at a time, over the target's neighbours in order.

Samples are sorted by one column that all sources share. From each sample the sweep walks outwards
in that order, and stops once the column alone puts the rest beyond every lane's k-th neighbour.
The walk and its distances are worked out once, only as far as some source needs them.
"""

import numpy as np

from grnbench.core.arrays import Floats, Ints
from grnbench.estimators.continuous._lanes import (
    WIDTH,
    admit,
    count_near,
    distance,
    in_blocks,
    just_below,
    kernel,
    ladder,
    lanes,
    larger,
    load,
    look_up,
    some,
    store,
    where,
)

LADDERS = (4, 8, 16)
"""The numbers of neighbours for which the kernel is compiled. The last is the largest k."""

STRIDE = 8
"""Steps between tests of whether to stop."""


def sweep(
    sources: Floats,
    target: Floats,
    condition: Floats,
    k: int,
    theiler: int,
    second: bool,
    given: Floats,
    joint: Floats,
) -> Floats:
    """Sum given[n_z] − joint[n_xz] − joint[n_yz] over the samples, for each source."""
    shared = np.concatenate([condition, target], axis=1)
    order = shared[:, 0].argsort()
    unused = next(size for size in LADDERS if size >= k) - k
    start = (-np.inf,) * unused + (np.inf,) * k
    blocks = in_blocks(sources)
    totals = np.zeros((len(blocks), WIDTH))
    room = len(shared) + STRIDE
    walk = np.empty(room, np.intp), *np.empty((4, room))
    _sweep(
        blocks,
        shared[order],
        condition.shape[1],
        order,
        start,
        theiler,
        second,
        given,
        joint,
        *walk,
        totals,
    )
    return totals.ravel()[: sources.shape[1]]


@kernel
def _sweep(
    x: Floats,
    shared: Floats,
    conditions: int,
    order: Ints,
    start: tuple[float, ...],
    theiler: int,
    second: bool,
    given: Floats,
    joint: Floats,
    rows: Ints,
    gaps: Floats,
    dy: Floats,
    dz: Floats,
    dyz: Floats,
    totals: Floats,
) -> None:
    samples, columns = shared.shape
    for place in range(samples):
        row = order[place]
        left, right, known = place - 1, place + 1, 0
        for block in range(len(x)):
            own = load(x, (block, row))
            nearest = ladder(start)
            steps = 0
            while steps < samples:
                while known < steps + STRIDE:
                    below = shared[place, 0] - shared[left, 0] if left >= 0 else np.inf
                    above = shared[right, 0] - shared[place, 0] if right < samples else np.inf
                    leftwards = below < above
                    other = left if leftwards else right if right < samples else place
                    left -= leftwards
                    right += not leftwards
                    in_y = in_z = np.inf if abs(order[other] - row) <= theiler else 0.0
                    for column in range(conditions):
                        apart = abs(shared[other, column] - shared[place, column])
                        in_z = apart if apart > in_z else in_z
                    for column in range(conditions, columns):
                        apart = abs(shared[other, column] - shared[place, column])
                        in_y = apart if apart > in_y else in_y
                    rows[known], gaps[known] = order[other], below if leftwards else above
                    dy[known], dz[known], dyz[known] = in_y, in_z, in_y if in_y > in_z else in_z
                    known += 1
                if not some(gaps[steps] <= nearest[-1]):
                    break
                for ahead in range(STRIDE):
                    step = np.uintp(steps + ahead)
                    dx = distance(load(x, (block, rows[step])), own)
                    nearest = admit(nearest, larger(dx, dyz[step]))
                steps += STRIDE

            if second:
                ex = ey = ez = lanes(0)
                for step in range(np.uintp(steps)):
                    dx = distance(load(x, (block, rows[step])), own)
                    near = larger(dx, dyz[step]) <= nearest[-1]
                    ex = where(near, larger(ex, dx), ex)
                    ey = where(near, larger(ey, dy[step]), ey)
                    ez = where(near, larger(ez, dz[step]), ez)
            else:
                ex = ey = ez = just_below(nearest[-1])

            nz = nxz = nyz = lanes(0)
            if conditions:
                for step in range(np.uintp(steps)):
                    near = dz[step] <= ez
                    dx = distance(load(x, (block, rows[step])), own)
                    nz = where(near, nz + 1, nz)
                    nxz = where(near & (dx <= ex), nxz + 1, nxz)
                    nyz = where(near & (dy[step] <= ey), nyz + 1, nyz)
            else:
                for step in range(np.uintp(steps)):
                    nyz = where(dy[step] <= ey, nyz + 1, nyz)
                first, last = max(row - theiler, 0), min(row + theiler + 1, samples)
                nxz = count_near(x, block, order, samples, own, ex)
                for other in range(first, last):
                    nxz = where(distance(load(x, (block, other)), own) <= ex, nxz - 1, nxz)
                nz = lanes(samples - (last - first))
            term = look_up(given, nz) - (look_up(joint, nxz) + look_up(joint, nyz))
            store(totals, (block,), load(totals, (block,)) + term)
