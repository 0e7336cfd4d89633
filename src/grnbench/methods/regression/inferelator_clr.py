"""The Inferelator, with a shortlist by mixed CLR."""

import numpy as np

from grnbench.core.arrays import Floats, Ints
from grnbench.core.columns import Columns
from grnbench.core.experiment import Experiment
from grnbench.core.scores import Scores
from grnbench.core.specs import Count, Positive
from grnbench.estimators.definition import Estimator
from grnbench.methods.background import background_corrected
from grnbench.methods.budget import refuse_if_slow, refuse_slow_questions
from grnbench.methods.definition import method
from grnbench.methods.regression._bootstrap_lasso import bootstrapped, fitting_seconds, observations


@method(
    default_estimator="bins:n=10,cut=width",
    seeded=True,
    cost="bootstraps · (N²E + N fits)",
    citation="Madar et al. 2010; Greenfield et al. 2010",
)
def inferelator_clr(
    experiment: Experiment,
    estimator: Estimator,
    *,
    bootstraps: Count = 20,
    shortlist: Count = 10,
    tau: Positive | None = None,
) -> Scores:
    """The score of `inferelator`, with regulators shortlisted by mixed CLR.

    The information between a regulator and a target's response is set against that target's other
    values, and against the regulator's information with the other genes at the same time. On
    steady states this is `clr`. The parameters are those of `inferelator`.

    Our choices: as for `inferelator`. Information comes from the distinct samples of each
    bootstrap, as copies mislead the estimators that use neighbours or ranks.
    """
    design, responses = observations("inferelator-clr", experiment, tau)
    genes = len(experiment.genes)
    refuse_if_slow("inferelator-clr", fitting_seconds(design, bootstraps, shortlist))
    names = tuple((gene, lag) for lag in (1, 0) for gene in experiment.genes)
    columns = Columns(np.hstack([design, responses]), names, experiment.seed)
    drawn = estimator.on(columns.take(np.arange(-(-len(design) * 2 // 3)), np.arange(1)))
    rounds = bootstraps * (3 if experiment.runs else 1)
    refuse_slow_questions("inferelator-clr", drawn, rounds * genes, rounds * genes**2 / 2)

    def screen(rows: Ints) -> Floats:
        return mixed_clr(estimator, columns.take(np.unique(rows)))

    return bootstrapped(experiment, design, responses, screen, bootstraps, shortlist)


def mixed_clr(estimator: Estimator, columns: Columns) -> Floats:
    """Score regulators (the columns at lag 1) against responses (those at lag 0)."""
    sources, targets = columns.at(1), columns.at(0)
    static = estimator.on(columns.take(np.arange(len(columns.values)), sources)).matrix()
    if np.array_equal(columns.values[:, sources], columns.values[:, targets], equal_nan=True):
        return background_corrected(static)
    return background_corrected(static, estimator.on(columns).per_target(sources, targets))
