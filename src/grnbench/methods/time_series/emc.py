"""Entropy metric construction."""

import numpy as np

from grnbench.core.experiment import Experiment
from grnbench.core.scores import Scores
from grnbench.core.specs import Count
from grnbench.estimators.definition import Estimator
from grnbench.estimators.normalisation import Normalisation, can_normalise, normalised_matrix
from grnbench.methods.definition import method
from grnbench.methods.time_series._lags import entropy_distances, lagged_information, peaks


@method(
    needs="time-series",
    takes=can_normalise,
    cost="LN²E for L lags",
    citation="Samoilov et al. 2001",
)
def emc(
    experiment: Experiment,
    estimator: Estimator,
    *,
    lags: Count = 10,
    normalise: Normalisation = "none",
) -> Scores:
    """The most information that a regulator has on a target, at once or up to `lags` steps later.

    It also draws a map, in which two genes lie exp(−I) apart for their highest information I in
    either direction. `normalise` is that of `mi`, and the distance is then 1 − the score.

    Our choices: as for `cmc`.
    """
    lagged = lagged_information("emc", experiment, estimator, lags, normalise)
    peak, _ = peaks(normalised_matrix(estimator.on(experiment.columns()), normalise), lagged)
    distances = entropy_distances(peak) if normalise == "none" else 1 - np.maximum(peak, peak.T)
    return Scores(peak, distances=distances)
