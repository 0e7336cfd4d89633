"""The Inferelator, with a shortlist by correlation."""

import numpy as np

from grnbench.core.arrays import Floats, Ints
from grnbench.core.experiment import Experiment
from grnbench.core.scores import Scores
from grnbench.core.specs import Count, Positive
from grnbench.methods.budget import refuse_if_slow
from grnbench.methods.correlation import correlations
from grnbench.methods.definition import method
from grnbench.methods.regression._bootstrap_lasso import bootstrapped, fitting_seconds, observations


@method(
    missing=True,
    seeded=True,
    cost="bootstraps · (N²M + N fits)",
    citation="Bonneau et al. 2006; Greenfield et al. 2010",
)
def inferelator(
    experiment: Experiment,
    *,
    bootstraps: Count = 20,
    shortlist: Count = 10,
    tau: Positive | None = None,
) -> Scores:
    """How much of a target a regulator explains in a sparse linear model of its kinetics.

    The response is x + τ dx/dt in a time series, whose steps may be uneven, and x at a steady
    state; a table may hold both. Rows without `series` and `time` are one time series, so give
    each steady state a series of its own. In each of the `bootstraps`, a target gets `shortlist`
    regulators, a lasso chooses among them by tenfold cross-validation, and least squares refits
    the choice. A term is worth 1 − RSS / (RSS with it zeroed). The score is the mean rank.

    Our choices: the shortlist goes by |r|, which also orders the regulators that are not chosen.
    `tau` is the median time step unless it is set. The penalty is the largest within one standard
    error of the best. A fit uses the samples that have all of its genes. The biclusters and
    interaction terms of 2006 are left out.
    """
    design, responses = observations("inferelator", experiment, tau)
    gapped = np.isnan(design + responses).any(axis=0).sum()
    screening = bootstraps * design.size * (1e-10 * design.shape[1] + 3e-8 * gapped)
    refuse_if_slow("inferelator", screening + fitting_seconds(design, bootstraps, shortlist))

    def screen(rows: Ints) -> Floats:
        return np.abs(correlations(design[rows], responses[rows]))

    return bootstrapped(experiment, design, responses, screen, bootstraps, shortlist)
