"""Relevance networks."""

from grnbench.core.arrays import Floats
from grnbench.core.experiment import Experiment
from grnbench.estimators.definition import Estimator
from grnbench.methods.definition import method


@method(directed=False, cost="N²E", citation="Butte & Kohane 2000")
def mi(experiment: Experiment, estimator: Estimator) -> Floats:
    """The mutual information of each pair."""
    return estimator.on(experiment.columns()).matrix()
