"""The entropy reduction technique."""

from grnbench.core.arrays import Floats
from grnbench.core.experiment import Experiment
from grnbench.core.scores import Scores
from grnbench.core.specs import Count
from grnbench.estimators.definition import Estimator
from grnbench.methods.definition import method
from grnbench.methods.entropy_reduction import reduce_entropies
from grnbench.methods.ranking import tier


@method(seeded=True, cost="pN²E for p parents", citation="Samoilov 1997; Samoilov et al. 2001")
def ert(
    experiment: Experiment,
    estimator: Estimator,
    mi: Floats,
    *,
    parents: Count = 3,
    native: bool = False,
) -> Scores:
    """The genes that, added one at a time, most reduce a target's entropy.

    An edge points from predictor to predicted, which need not be from cause to effect.

    Our choices: a gain is seldom exactly 0 in finite data, so the search also stops at `parents`
    genes. Chosen genes rank first, by their gain; the rest rank by the gain that they would add.
    """
    information = estimator.on(experiment.columns())
    chosen, gains = reduce_entropies(
        "ert", information, mi, experiment.candidates, parents, rate_rest=True
    )
    return tier(chosen, gains, native)
