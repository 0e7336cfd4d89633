"""Gaussian kernels on ranks."""

import math
from functools import lru_cache

import numpy as np

from grnbench.core.arrays import Floats, Ints
from grnbench.core.parallel import spread
from grnbench.core.specs import Positive
from grnbench.estimators.definition import estimator
from grnbench.estimators.ranks import distinct_ranks

TILE = 256
"""Genes along each side of the part of the matrix that is worked on at a time."""

CELLS = 1 << 21
"""The most weights held at a time."""

FACTORS = 16
"""Ratios multiplied before a logarithm is taken. Each is within about M² of 1."""


class _Kernel:
    """The weights between ranks. `bounded` scales each sample's kernel to mass 1 inside [0, 1]."""

    def __init__(self, samples: int, h: float, bounded: bool) -> None:
        self.samples = samples
        # Past these widths the weights are already all 0 or all 1.
        self.h = min(max(h, 0.01 / samples), 1e9)
        self.places = (np.arange(samples) + 0.5) / samples
        self.by_gap = np.exp(-0.5 * (np.arange(1 - samples, samples) / (samples * self.h)) ** 2)
        self.scale = np.ones(samples)
        if bounded:
            below = np.array([math.erf(place / (self.h * math.sqrt(2))) for place in self.places])
            self.scale = (below + below[::-1]).max() / (below + below[::-1])

    def around(self, ranks: Ints, sample: int) -> Floats:
        """Weigh all samples as seen from one, so that each gene's (each row's) weights sum to 1."""
        weights = self.by_gap.take(ranks + (self.samples - 1 - ranks[:, sample, None]))
        weights *= self.scale.take(ranks)
        weights /= weights.sum(axis=1, keepdims=True)
        return weights


@lru_cache(maxsize=16)
def _kernel(samples: int, h: float | None, dimensions: int, conditional: bool) -> _Kernel:
    if conditional:
        silverman = (4 / ((dimensions + 2) * samples)) ** (1 / (dimensions + 4)) / math.sqrt(12)
        return _Kernel(samples, h or silverman, bounded=False)
    return _Kernel(samples, h or 0.52477 * samples**-0.24, bounded=True)


def _all_pairs(ranks: Ints, *, h: Positive | None = None) -> Floats:
    samples, genes = ranks.shape
    kernel = _kernel(samples, h, 2, False)
    rows = np.ascontiguousarray(ranks.T)
    side = max(1, min(TILE, CELLS // samples))
    starts = range(0, genes, side)
    total, product = np.zeros((genes, genes)), np.ones((genes, genes))
    for sample in range(samples):
        weights = kernel.around(rows, sample)
        for a in starts:
            for b in range(a, genes, side):
                product[a : a + side, b : b + side] *= (
                    weights[a : a + side] @ weights[b : b + side].T
                )
        if sample % FACTORS == FACTORS - 1 or sample == samples - 1:
            total += np.log(product)
            product[:] = 1
    total = np.triu(np.maximum(total / samples + np.log(samples), 0), 1)
    return total + total.T


@estimator(
    prepare=distinct_ranks, all_pairs=_all_pairs, citation="Moon et al. 1995; Margolin et al. 2006"
)
def kde(sources: Ints, target: Ints, condition: Ints, *, h: Positive | None = None) -> Floats:
    """Information from Gaussian kernel densities on ranks scaled to (0, 1).

    `h` is the kernel's deviation on that scale. Without a condition this is ARACNE's estimator:
    h = 0.52477 M^−0.24, kernels corrected at the ends, and negative values raised to 0. Tied
    values get random ranks.

    Our choices: given a condition, kernels are not corrected, negative values stay, and h follows
    Silverman's rule in the joint dimension.
    """
    from grnbench.estimators.continuous._kernel_sums import log_ratios

    conditional = bool(condition.size)
    kernel = _kernel(len(sources), h, 1 + target.shape[1] + condition.shape[1], conditional)
    blocks = [np.ascontiguousarray(block.T) for block in (sources, target, condition)]
    nats = log_ratios(*blocks, kernel.by_gap, kernel.scale)
    return nats if conditional else np.maximum(nats, 0)
