"""Relevance networks."""

import numpy as np

from grnbench.core.arrays import Floats, Ints
from grnbench.core.experiment import Experiment
from grnbench.estimators.definition import Estimator
from grnbench.estimators.normalisation import (
    Normalisation,
    can_normalise,
    normalised,
    normalised_matrix,
)
from grnbench.methods.definition import method


def _for_targets(
    experiment: Experiment, estimator: Estimator, targets: Ints, normalise: Normalisation
) -> Floats:
    information = estimator.on(experiment.columns())
    nats = np.zeros((len(experiment.genes), len(targets)))
    for column, target in enumerate(targets):
        nats[:target, column] = information(np.arange(target), target)
    return normalised(nats, information, normalise, targets)


@method(
    directed=False,
    for_targets=_for_targets,
    takes=can_normalise,
    cost="N²E",
    citation="Butte & Kohane 2000",
)
def mi(
    experiment: Experiment, estimator: Estimator, *, normalise: Normalisation = "none"
) -> Floats:
    """The mutual information of each pair.

    It is in nats, unless `normalise` puts it on a scale from 0 to 1: `linfoot` gives
    √(1 − exp(−2I)), and `michaels` divides by the larger entropy, which needs a binned estimator.

    Our choices: there is no threshold, and negative estimates are kept.
    """
    return normalised_matrix(estimator.on(experiment.columns()), normalise)
