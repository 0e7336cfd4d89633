"""Averaged three-way mutual information."""

from grnbench.core.arrays import Floats
from grnbench.core.experiment import Experiment
from grnbench.core.scores import Scores
from grnbench.core.specs import Count
from grnbench.estimators.definition import Estimator
from grnbench.methods.conditioning._regulator_pairs import best_pairs
from grnbench.methods.definition import method
from grnbench.methods.ranking import tier


def together(joint: Floats, _separate: Floats) -> Floats:
    """I(a; t) + I(b; t) + I(a; b | t) − I(a; b), which by the chain rule is I(t; a, b)."""
    return joint


@method(seeded=True, cost="N³E", citation="Wang et al. 2011")
def ami3(
    experiment: Experiment,
    estimator: Estimator,
    mi: Floats,
    *,
    shortlist: Count | None = None,
    native: bool = False,
) -> Scores:
    """The pair of regulators that together hold the most information on each target.

    The formula in Villaverde et al. 2013 reduces to I(t; a, b), so nothing is in fact averaged.

    Our choices: the ranking, `shortlist` and its default are those of `mi3`. The authors go on to
    fit differential equations, which is left out.
    """
    return tier(*best_pairs("ami3", together, experiment, estimator, mi, shortlist), native)
