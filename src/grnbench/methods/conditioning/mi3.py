"""Three-way mutual information."""

from grnbench.core.arrays import Floats
from grnbench.core.experiment import Experiment
from grnbench.core.scores import Scores
from grnbench.core.specs import Count
from grnbench.estimators.definition import Estimator
from grnbench.methods.conditioning._regulator_pairs import best_pairs
from grnbench.methods.definition import method
from grnbench.methods.ranking import tier


def three_way(joint: Floats, separate: Floats) -> Floats:
    """2 I(t; a, b) − I(t; a) − I(t; b), which is I(t; a | b) + I(t; b | a)."""
    return 2 * joint - separate


@method(seeded=True, cost="N³E", citation="Luo et al. 2008")
def mi3(
    experiment: Experiment,
    estimator: Estimator,
    mi: Floats,
    *,
    shortlist: Count | None = None,
    native: bool = False,
) -> Scores:
    """The pair of regulators a, b with the highest I(t; a | b) + I(t; b | a) for each target t.

    The authors' estimator is `kde`, and their discrete control is `bins`. With `shortlist`, one of
    each pair must be among that many genes with the most information on the target.

    Our choices: each target's best pair ranks first. Within a tier a gene scores
    I(gene; t | its best partner), since the pair's own score would pass to an idle partner. Every
    pair is tried up to 100 genes; beyond that the shortlist is 10, and a notice says so.
    """
    return tier(*best_pairs("mi3", three_way, experiment, estimator, mi, shortlist), native)
