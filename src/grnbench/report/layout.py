"""Place the genes of a network in a plane, in the same way every time."""

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import shortest_path

from grnbench.core.arrays import Floats, Ints

MOST_GENES = 2000
"""Time and memory grow with the square of the genes, and more cannot be told apart on a page."""
MOST_ON_A_CIRCLE = 12
PIVOTS = 30
ROUNDS = 60


def layout(genes: int, regulators: Ints, targets: Ints) -> Floats:
    """Give genes × 2 positions between -1 and 1, at distances like those in the network."""
    if genes <= MOST_ON_A_CIRCLE:
        angles = 2 * np.pi * np.arange(genes) / genes
        return np.column_stack([np.sin(angles), np.cos(angles)])
    links = coo_array((np.ones(len(targets)), (regulators, targets)), shape=(genes, genes))
    steps = shortest_path(links.tocsr(), directed=False, unweighted=True)
    apart = np.isinf(steps)
    # Unconnected parts settle around the largest one when held about its radius away.
    steps[apart] = max(3, 0.6 * steps[~apart].max() + 1)
    points = _relaxed(_sketch(steps), steps.astype(np.float32)).astype(float)
    points -= (points.min(axis=0) + points.max(axis=0)) / 2
    return (points / np.abs(points).max()).round(4)


def _sketch(steps: Floats) -> Floats:
    """Start from classical scaling on a few pivots (Brandes & Pich 2007)."""
    rng = np.random.default_rng(0)
    squared = steps[:, rng.permutation(len(steps))[:PIVOTS]] ** 2
    centred = squared - squared.mean(axis=0) - squared.mean(axis=1)[:, None] + squared.mean()
    points = np.linalg.svd(centred, full_matrices=False)[0][:, :2]
    size = steps.mean() / 2 * np.sqrt(len(steps))
    return points * size + rng.normal(scale=0.3, size=points.shape)  # twins must start apart


def _relaxed(start: Floats, steps: np.ndarray) -> np.ndarray:
    """Lower the stress by majorisation (Gansner et al. 2004), moving all genes at once."""
    np.fill_diagonal(steps, np.inf)
    pulls = 1 / steps
    weights = pulls**2
    total = weights.sum(axis=1, keepdims=True)
    points = start.astype(np.float32)
    for _ in range(ROUNDS if len(steps) > 300 else 5 * ROUNDS):
        norms = (points**2).sum(axis=1, keepdims=True)
        ones = np.ones_like(norms)
        pushes = np.hstack([-2 * points, norms, ones]) @ np.hstack([points, ones, norms + 1e-2]).T
        np.divide(pulls, np.sqrt(np.abs(pushes, out=pushes), out=pushes), out=pushes)
        pushed = pushes @ np.hstack([points, ones])
        points = (weights @ points + pushed[:, 2:] * points - pushed[:, :2]) / total
    return points
