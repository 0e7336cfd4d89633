"""What the two estimators of Kraskov, Stögbauer and Grassberger share."""

import numpy as np
from numba import njit

from grnbench.core import arrays
from grnbench.core.arrays import Floats
from grnbench.core.columns import Columns
from grnbench.core.specs import Count, NonNegative, Whole


def jittered(columns: Columns, jitter: NonNegative = 1e-8, standardise: bool = True) -> Floats:
    """Standardise, then break ties with seeded noise."""
    values = arrays.standardise(columns.values) if standardise else columns.values
    return np.ascontiguousarray(values + jitter * columns.noise() if jitter else values, float)


def least_samples(k: Count = 4, theiler: Whole = 0) -> int:
    """Every sample needs k others outside its window."""
    return max(3, k + 2 * theiler + 1)


@njit(cache=True, nogil=True)
def _sums(x, y, z, k, theiler, second, psi, total):  # type: ignore[no-untyped-def]
    n, m = x.shape
    dy, dz, best, d = np.empty(n), np.empty(n), np.empty((k, m)), np.empty(m)
    e, c = np.empty((3, m)), np.empty((3, m), np.int64)
    for i in range(n):
        best[:] = np.inf
        for j in range(n):
            dy[j] = dz[j] = np.inf if abs(i - j) <= theiler else 0.0
            for a in range(y.shape[1]):
                dy[j] = max(dy[j], abs(y[i, a] - y[j, a]))
            for a in range(z.shape[1]):
                dz[j] = max(dz[j], abs(z[i, a] - z[j, a]))
            far = max(dy[j], dz[j])
            for s in range(m):
                d[s] = max(far, abs(x[i, s] - x[j, s]))
            for r in range(k):
                for s in range(m):
                    best[r, s], d[s] = min(best[r, s], d[s]), max(best[r, s], d[s])
        for s in range(m):
            e[0, s] = e[1, s] = e[2, s] = 0.0 if second else np.nextafter(best[k - 1, s], -1.0)
        for j in range(n if second else 0):
            for s in range(m):
                dx = abs(x[i, s] - x[j, s])
                if max(dx, dy[j], dz[j]) <= best[k - 1, s]:
                    e[0, s] = max(e[0, s], dx)
                    e[1, s] = max(e[1, s], dy[j])
                    e[2, s] = max(e[2, s], dz[j])
        c[:] = 0
        for j in range(n):
            b, g = dy[j], dz[j]
            for s in range(m):
                near = (g <= e[2, s]) | (g + z.shape[1] == 0)
                c[0, s] += near & (abs(x[i, s] - x[j, s]) <= e[0, s])
                c[1, s] += near & (b <= e[1, s])
                c[2, s] += near
        for s in range(m):
            total[s] += psi[0, c[2, s]] - psi[1, c[0, s]] - psi[1, c[1, s]]


def estimate(x: Floats, y: Floats, z: Floats, k: int, theiler: int, second: bool) -> Floats:
    """Estimate by either algorithm."""
    above = np.concatenate([[0.0], np.cumsum(1 / np.arange(1, len(x) + 1))])
    own = np.concatenate([[0.0], above[:-1]])
    psi, constant = np.array([above, above]), own[k]
    if second and z.shape[1]:
        psi, constant = np.array([own, 2 * own - above]), own[k] - 2 / k
    elif second:
        psi, constant = np.array([above, own]), own[k] - 1 / k
    total = np.zeros(x.shape[1])
    _sums(x, y, z, k, theiler, second, psi, total)
    return constant + total / len(x)
