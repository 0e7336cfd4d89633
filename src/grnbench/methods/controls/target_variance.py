"""The control that looks only at the target."""

import numpy as np

from grnbench.core.arrays import Floats
from grnbench.core.experiment import Experiment
from grnbench.methods.definition import method


@method(missing=True, cost="NM + N²")
def target_variance(experiment: Experiment) -> Floats:
    """How much the target varies: its standard deviation, whatever the other gene."""
    deviations = np.nanstd(experiment.values, axis=0)
    return np.broadcast_to(deviations[None, :], (len(deviations),) * 2)
