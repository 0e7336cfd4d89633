"""A ranking of pairs against the truth, with tied scores taken as one block."""

import math

import numpy as np

from grnbench.core.arrays import Floats, Ints, Mask
from grnbench.core.ties import block_starts


class Ranking:
    """Where the true pairs stand among all pairs. A NaN score is unlisted and ranks last.

    Every area depends only on the blocks that hold a true pair, so one sort is all that it costs.
    """

    def __init__(self, scores: Floats, true: Mask) -> None:
        ascending = np.sort(scores)
        self.pairs = len(scores)
        self.positives = int(np.count_nonzero(true))
        self.negatives = self.pairs - self.positives
        listed = int(np.searchsorted(ascending, np.nan))
        starts = block_starts(ascending[:listed])
        self._floors = ascending[starts]
        self._edges = np.concatenate([[0], starts + (self.pairs - listed), [self.pairs]])
        blocks, hits = np.unique(self._block_of(scores[true]), return_counts=True)
        blocks, self._hits = blocks[::-1], hits[::-1]
        self._above = self.pairs - self._edges[blocks + 1]
        self._size = self._edges[blocks + 1] - self._edges[blocks]
        self._hits_above = np.cumsum(self._hits) - self._hits

    def _block_of(self, scores: Floats) -> Ints:
        """Number the blocks from the worst; block 0 holds the unlisted pairs."""
        return np.where(np.isnan(scores), 0, np.searchsorted(self._floors, scores, side="right"))

    def percentiles(self, scores: Floats) -> Floats:
        """Give the share of all pairs that rank below each of these scores, ties counting half."""
        blocks = self._block_of(scores)
        return (self._edges[blocks] + self._edges[blocks + 1]) / (2 * self.pairs)

    def auroc(self) -> float:
        """The chance that a true pair outranks a false one, ties counting half."""
        false_above = self._above - self._hits_above + (self._size - self._hits) / 2
        return float(1 - self._hits @ false_above / (self.positives * self.negatives))

    def auroc_p_value(self) -> float:
        """The chance of so high an AUROC were the true pairs placed at random (Mann-Whitney)."""
        sizes = np.diff(self._edges)
        tied = sizes[sizes > 1].astype(np.float64)
        spread = self.pairs + 1 - np.sum(tied**3 - tied) / (self.pairs * (self.pairs - 1))
        if sizes.max() == self.pairs:
            return 1.0
        deviation = math.sqrt(spread / (12 * self.positives * self.negatives))
        return math.erfc((self.auroc() - 0.5) / (deviation * math.sqrt(2))) / 2

    def average_precision(self) -> float:
        """The mean, over true pairs, of the precision down to the end of each one's block."""
        return float(self._hits @ self._precisions() / self.positives)

    def integrated_precision(self) -> float:
        """DREAM's AUPR: the exact integral, with hits accruing evenly along each block."""
        rate = self._hits / self._size
        growth = np.log((self._above + self._size) / np.maximum(self._above, 1))
        areas = rate * (self._hits + (self._hits_above - rate * self._above) * growth)
        return float(areas.sum() / self.positives)

    def early_precision(self) -> float:
        """The precision among as many top pairs as there are true ones; a split block shares."""
        inside = np.clip((self.positives - self._above) / self._size, 0, 1)
        return float(self._hits @ inside / self.positives)

    def roc(self, false_rates: Floats) -> Floats:
        """Give the true positive rate at each false positive rate."""
        room = false_rates[:, None] * self.negatives - (self._above - self._hits_above)
        width = self._size - self._hits
        inside = np.where(width > 0, np.clip(room / np.maximum(width, 1), 0, 1), room >= 0)
        return inside @ self._hits / self.positives

    def precision_at(self, recalls: Floats) -> Floats:
        """Give the precision at the first threshold that reaches each recall."""
        reached = (self._hits_above + self._hits) / self.positives
        return self._precisions()[np.searchsorted(reached, recalls)]

    def _precisions(self) -> Floats:
        return (self._hits_above + self._hits) / (self._above + self._size)
