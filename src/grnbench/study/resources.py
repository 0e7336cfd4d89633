"""What a job asks of a cluster, from the size of its input. Each retry asks for twice as much."""

import math

from grnbench.study.sources import Batch

BASE_MB = 1000
MATRICES_IN_FLIGHT = 6
SECONDS_PER_PAIR = 1e-4
PAIRS_PER_THREAD = 10_000_000
MOST_THREADS = 8


def threads(pairs: float) -> int:
    """Keep to one thread, as jobs run side by side, unless a job has very many pairs."""
    return min(math.ceil(pairs / PAIRS_PER_THREAD), MOST_THREADS)


def memory_mb(genes: int, attempt: int) -> int:
    """Allow for the interpreter and a few genes × genes matrices."""
    return math.ceil(BASE_MB + MATRICES_IN_FLIGHT * 8e-6 * genes**2) * 2 ** (attempt - 1)


def minutes(batches: list[Batch], attempt: int) -> int:
    """Allow for a slow estimator on every pair of every case, and for a slow start."""
    cases = [(len(b.networks) * len(b.source.protocols), b.source.genes) for b in batches]
    seconds = sum(count * (30 + SECONDS_PER_PAIR * genes**2) for count, genes in cases)
    return math.ceil(10 + seconds / 60) * 2 ** (attempt - 1)
