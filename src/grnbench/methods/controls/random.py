"""The control that knows nothing."""

from grnbench.core.arrays import Floats
from grnbench.core.experiment import Experiment
from grnbench.methods.definition import method


@method(missing=True, seeded=True, cost="N²")
def random(experiment: Experiment) -> Floats:
    """A random ranking.

    Its scores lie either side of 0, so the 0 of a constant gene is neither favoured nor passed.
    """
    return experiment.rng("random").uniform(-1, 1, (len(experiment.genes),) * 2)
