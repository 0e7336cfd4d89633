"""The direct connectivity metric."""

import numpy as np

from grnbench.core.arrays import Floats
from grnbench.core.experiment import Experiment
from grnbench.core.specs import Count
from grnbench.estimators.definition import Estimator
from grnbench.methods.conditioning._weakest_link import weakest_links
from grnbench.methods.definition import method


@method(directed=False, cost="N³E", citation="Zhao et al. 2008")
def dcm(
    experiment: Experiment, estimator: Estimator, mi: Floats, *, shortlist: Count | None = None
) -> Floats:
    """A pair's mutual information times its score under `cmi`.

    Our choices: both factors are clipped at 0, so that two negative estimates do not make a
    link. `shortlist` and its default are those of `cmi`.
    """
    least = weakest_links("dcm", experiment, estimator, mi, shortlist)
    return np.maximum(mi, 0) * np.maximum(least, 0)
