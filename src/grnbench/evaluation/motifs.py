"""The systematic errors of a ranking on three-gene motifs, after Marbach et al. 2010."""

import math

import numpy as np

from grnbench.core.arrays import Ints, Mask, ranges
from grnbench.evaluation.ranking import Ranking
from grnbench.evaluation.scoring import Matched

Pairs = tuple[Ints, Ints]


def motif_errors(ranking: Ranking, matched: Matched, edges: Mask) -> dict[str, float]:
    """Measure how far each motif moves its pairs in the wrong direction, in shares of the ranking.

    Fan-out (A → B, A → C) and cascade (A → B → C) errors lift an absent pair, B–C or A → C, above
    the other absent pairs. Fan-in (A → C ← B) and feed-forward (A → C beside A → B → C) errors
    sink a true edge below the other true edges. 0 is no bias.
    """
    sources, targets = np.divmod(np.flatnonzero(edges), len(edges))
    sources, targets = sources[sources != targets], targets[sources != targets]
    siblings = _joined((sources, targets), (sources, targets), len(edges))
    two_steps = _joined((targets, sources), (sources, targets), len(edges))
    shared = np.bincount(targets, minlength=len(edges))[targets] > 1
    true_level = _level(ranking, matched, (sources, targets))
    absent_level = (ranking.pairs / 2 - true_level * ranking.positives) / ranking.negatives

    def among(pairs: Pairs, keep: Mask) -> float:
        return _level(ranking, matched, (pairs[0][keep], pairs[1][keep]))

    def unlinked(pairs: Pairs) -> Mask:
        return ~edges[pairs] & ~edges[pairs[::-1]]

    return {
        "fan_in_error": true_level - among((sources, targets), shared),
        "fan_out_error": among(siblings, unlinked(siblings)) - absent_level,
        "cascade_error": among(two_steps, unlinked(two_steps)) - absent_level,
        "feed_forward_error": true_level - among(two_steps, edges[two_steps]),
    }


def _joined(left: Pairs, right: Pairs, genes: int) -> Pairs:
    """Pair the values of two (key, value) lists wherever keys agree; the right keys are sorted."""
    counts = np.bincount(right[0], minlength=genes)
    repeats = counts[left[0]]
    first = (np.cumsum(counts) - counts)[left[0]]
    return np.repeat(left[1], repeats), right[1][ranges(first, repeats)]


def _level(ranking: Ranking, matched: Matched, pairs: Pairs) -> float:
    """Average the percentile of some pairs, each once, in whichever order the rule counts it."""
    rows, columns = pairs
    if matched.unordered:
        rows, columns = np.minimum(rows, columns), np.maximum(rows, columns)
    cells = np.unique(rows * len(matched.values) + columns)
    scores = np.sort(matched.values.ravel()[cells[matched.counted.ravel()[cells]]])
    return float(ranking.percentiles(scores).mean()) if len(scores) else math.nan
