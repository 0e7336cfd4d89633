"""Time-delay ARACNE."""

import math
from dataclasses import replace
from typing import Annotated

import numpy as np

from grnbench.core.arrays import Floats
from grnbench.core.experiment import Experiment
from grnbench.core.scores import Scores
from grnbench.core.specs import Count, Range, Share
from grnbench.estimators.definition import Estimator
from grnbench.methods.definition import method
from grnbench.methods.dpi import survivors
from grnbench.methods.ranking import tier
from grnbench.methods.time_series._lags import lagged_information, longest_lag

NULL_PAIRS = 100
"""About how many shuffled pairs set the threshold."""


@method(
    needs="time-series", seeded=True, cost="L(N²E + N³) for L lags", citation="Zoppoli et al. 2010"
)
def td_aracne(
    experiment: Experiment,
    estimator: Estimator,
    *,
    lags: Count = 3,
    fold: Annotated[float, Range(1)] = 1.2,
    tolerance: Share = 0.15,
    native: bool = False,
) -> Scores:
    """`aracne` on the information that a regulator has on a target 1 to `lags` steps later.

    A gene's onset is when it first moves `fold` times up or down from its start. An edge needs a
    regulator with an onset no later than the target's, more information than the mean plus one
    deviation of shuffled data, and more than the reverse edge. Indirect edges are then dropped at
    each lag, and again from the maximum over lags.

    Our choices: onsets are medians over series, and lags stop at a quarter of the longest series.
    The shuffle moves blocks of samples, and a shuffled pair gets as many tries as a real one has
    lags and directions. Directions are compared before onsets are, so a noisy onset can drop an
    edge but never reverse it. Survivors rank first, and each tier goes by the best lag.
    """
    count = len(experiment.genes)
    lagged = lagged_information("td-aracne", experiment, estimator, lags)
    starts = onsets(experiment, fold)
    in_time = (starts[:, None] <= starts) & (np.isfinite(starts) & experiment.candidates)[:, None]
    peak, direct = np.full((count, count), -np.inf), np.zeros((count, count))
    threshold = _null_threshold(experiment, estimator, 2 * longest_lag(experiment, lags))
    for nats in lagged:
        np.maximum(peak, nats, out=peak)
        credible = np.where(in_time & (nats >= threshold), _stronger_direction(nats), 0)
        np.maximum(direct, credible * survivors(credible, tolerance), out=direct)
    return tier(survivors(direct * (peak >= peak.T), tolerance), peak, native)


def onsets(experiment: Experiment, fold: float) -> Floats:
    """Give the median step at which each gene first moves `fold` times; infinite if it does not."""
    steps = []
    for rows in experiment.runs:
        course = experiment.values[rows]
        start = course[np.isnan(course).argmin(axis=0), np.arange(course.shape[1])]
        bounds = start * fold, start / fold
        moved = (course > np.maximum(*bounds)) | (course < np.minimum(*bounds))
        steps.append(np.where(moved.any(axis=0), moved.argmax(axis=0), np.inf))
    return np.sort(steps, axis=0)[(len(steps) - 1) // 2]


def _stronger_direction(nats: Floats) -> Floats:
    return np.where(nats >= nats.T, nats, 0)


def _null_threshold(experiment: Experiment, estimator: Estimator, tries: int) -> float:
    """Give the mean plus one deviation of a pair's best information in so many shuffles of time."""
    columns = experiment.columns([0, 1])
    earlier = columns.at(1)
    targets = columns.at(0)[: math.ceil(NULL_PAIRS / len(earlier))]
    samples = len(columns.values)
    blocks = np.array_split(np.arange(samples), math.isqrt(samples))
    rng = experiment.rng("td-aracne")

    def shuffled() -> Floats:
        rows = np.concatenate([blocks[block] for block in rng.permutation(len(blocks))])
        values = columns.values.copy()
        values[:, earlier] = values[np.ix_(np.roll(rows, samples // 2), earlier)]
        return estimator.on(replace(columns, values=values)).per_target(earlier, targets)

    rounds = math.ceil(NULL_PAIRS / (len(earlier) * len(targets)))
    best = [np.max([shuffled() for _ in range(tries)], axis=0) for _ in range(rounds)]
    return float(np.mean(best) + np.std(best, ddof=1))
