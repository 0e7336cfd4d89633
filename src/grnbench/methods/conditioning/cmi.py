"""Conditional mutual information."""

from grnbench.core.arrays import Floats
from grnbench.core.experiment import Experiment
from grnbench.core.specs import Count
from grnbench.estimators.definition import Estimator
from grnbench.methods.conditioning._weakest_link import weakest_links
from grnbench.methods.definition import method


@method(directed=False, cost="N³E", citation="Soranzo et al. 2007; Budden & Crampin 2016")
def cmi(
    experiment: Experiment, estimator: Estimator, mi: Floats, *, shortlist: Count | None = None
) -> Floats:
    """The least information that a pair shares once any third gene is known.

    `shortlist` tries only that many third genes k for a pair: those with the highest
    min(I(i; k), I(j; k)). The minimum of many estimates is biased low, so scores may be negative.

    Our choices: every third gene is tried up to 100 genes. Beyond that the shortlist is 10, and a
    notice says that the result is approximate. A pair with no third gene scores its information.
    """
    return weakest_links("cmi", experiment, estimator, mi, shortlist)
