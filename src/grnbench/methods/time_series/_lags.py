"""Compare genes across time."""

from collections.abc import Iterable, Iterator

import numpy as np

from grnbench.core.arrays import Floats, Ints
from grnbench.core.columns import Columns
from grnbench.core.experiment import Experiment
from grnbench.estimators.definition import Estimator
from grnbench.estimators.normalisation import Normalisation, linfoot, michaels
from grnbench.methods.budget import refuse_slow_questions


def with_history(experiment: Experiment, history: int, lag: int) -> tuple[Columns, Ints]:
    """Lay out what transfer entropy asks about, and give each gene's (row's) own past columns."""
    columns = experiment.columns([*range(history + 1), lag])
    return columns, np.column_stack([columns.at(back) for back in range(1, history + 1)])


def longest_lag(experiment: Experiment, most: int) -> int:
    """Cut `most` to a quarter of the longest series, so that every lag keeps most samples."""
    return max(1, min(most, max(map(len, experiment.runs), default=0) // 4))


def lagged_information(
    name: str,
    experiment: Experiment,
    estimator: Estimator,
    most: int,
    normalise: Normalisation = "none",
) -> Iterator[Floats]:
    """Give I(row; column that many steps later) for lags 1, 2, ..., each on all of its samples.

    The cost is judged at once, and each matrix is made only when it is reached.
    """
    count, longest = len(experiment.genes), longest_lag(experiment, most)
    # With no condition, an estimate takes about half as long.
    estimates = longest * count**2 / 2
    refuse_slow_questions(name, estimator.on(experiment.columns()), longest * count, estimates)

    def at(lag: int) -> Floats:
        columns = experiment.columns([0, lag])
        earlier, later = columns.at(lag), columns.at(0)
        information = estimator.on(columns)
        nats = information.per_target(earlier, later)
        if normalise == "michaels":
            entropies = information.entropies()
            return michaels(nats, entropies[earlier], entropies[later])
        return linfoot(nats) if normalise == "linfoot" else nats

    return map(at, range(1, longest + 1))


def peaks(unlagged: Floats, lagged: Iterable[Floats]) -> tuple[Floats, Ints]:
    """Give each cell's highest value over lags 0, 1, ..., and the shortest lag that reaches it."""
    highest, where = unlagged.copy(), np.zeros(unlagged.shape, dtype=np.intp)
    for lag, values in enumerate(lagged, start=1):
        where[values > highest] = lag
        np.maximum(highest, values, out=highest)
    return highest, where


def entropy_distances(nats: Floats) -> Floats:
    """Give exp(−I) for the stronger direction of each pair. A negative estimate counts as 0."""
    return np.exp(-np.maximum(nats, nats.T).clip(min=0))
