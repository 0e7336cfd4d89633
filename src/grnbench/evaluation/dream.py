"""The two areas by which the DREAM3 to DREAM5 challenges ranked predictions."""

import math

import numpy as np

from grnbench.core.arrays import Mask


def dream_areas(labels_best_first: Mask, positives: int, negatives: int) -> tuple[float, float]:
    """Give DREAM's AUROC and AUPR of a list that marks which of its pairs are true edges.

    The list is taken in the order given. `positives` and `negatives` count all pairs, and those
    that it leaves out follow it in random order. Precision is integrated exactly, as the count of
    true edges grows continuously.
    """
    if not positives or not negatives:
        return math.nan, math.nan
    listed, pairs = len(labels_best_first), positives + negatives
    lines = np.flatnonzero(labels_best_first) + 1
    found = len(lines)
    false_before = lines - np.arange(1, found + 1)
    missed, unlisted_false = positives - found, negatives - (listed - found)

    beaten = (negatives - false_before).sum() + missed * unlisted_false / 2
    precision = found - (false_before * np.log(lines / np.maximum(lines - 1, 1))).sum()
    if missed:
        rate = missed / (pairs - listed)
        precision += rate * (missed + (found - listed * rate) * math.log(pairs / max(listed, 1)))
    return float(beaten / (positives * negatives)), float(precision / positives)
