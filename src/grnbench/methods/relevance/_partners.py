"""The conservative causal core, which `c3net` takes once and `bc3net` many times."""

import numpy as np

from grnbench.core.arrays import ROUNDING, Floats, Mask


def strongest_partners(mi: Floats, threshold: float) -> Mask:
    """Link each gene to its strongest partner, or to all that tie for it, if above `threshold`."""
    best = mi.max(axis=1, keepdims=True)
    chosen = (mi >= best * (1 - ROUNDING)) & (best > max(threshold, 0))
    np.fill_diagonal(chosen, False)
    return chosen | chosen.T
