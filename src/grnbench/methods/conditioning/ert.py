"""The entropy reduction technique."""

from grnbench.core.arrays import Floats
from grnbench.core.experiment import Experiment
from grnbench.core.scores import Scores
from grnbench.core.specs import Count
from grnbench.estimators.definition import Estimator
from grnbench.methods.budget import refuse_slow_questions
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
    candidates = experiment.candidates
    calls = len(mi) * min(parents, len(mi))
    refuse_slow_questions("ert", information, calls, calls * candidates.sum())
    return tier(*reduce_entropies(information, mi, candidates, parents, rate_rest=True), native)
