"""Correlation metric construction."""

import numpy as np

from grnbench.core.experiment import Experiment
from grnbench.core.scores import Scores
from grnbench.core.specs import Count
from grnbench.methods.correlation import correlations
from grnbench.methods.definition import method
from grnbench.methods.time_series._lags import longest_lag


@method(needs="time-series", missing=True, cost="LN²M for L lags", citation="Arkin & Ross 1995")
def cmc(experiment: Experiment, *, lags: Count = 10) -> Scores:
    """The strongest correlation of a regulator with a target, at once or up to `lags` steps on.

    It also draws a map, in which two genes lie √(2(1 − c)) apart for their strongest correlation c
    in either direction.

    Our choices: each direction scores its own peak, so a peak at lag 0 ties the two. Lags stop at a
    quarter of the longest series.
    """
    peak = correlations(experiment.values)
    for lag in range(1, longest_lag(experiment, lags) + 1):
        rows = experiment.windows(lag)
        lagged = correlations(experiment.values[rows[:, lag]], experiment.values[rows[:, 0]])
        np.copyto(peak, lagged, where=np.abs(lagged) > np.abs(peak))
    strength = np.abs(peak)
    distances = np.sqrt(2 * (1 - np.maximum(strength, strength.T)))
    return Scores(strength, signs=np.sign(peak).astype(np.int8), distances=distances)
