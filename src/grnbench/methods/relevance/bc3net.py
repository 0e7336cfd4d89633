"""Bagged C3NET."""

from dataclasses import replace

import numpy as np

from grnbench.core.arrays import Floats, present
from grnbench.core.experiment import Experiment
from grnbench.core.scores import Scores
from grnbench.core.specs import Count
from grnbench.estimators.definition import Estimator
from grnbench.methods.budget import refuse_slow_questions
from grnbench.methods.definition import method
from grnbench.methods.ranking import pair_ranks
from grnbench.methods.relevance._partners import strongest_partners

SHUFFLES = 19
"""Unlinked genes beat the largest value of so many shuffled tables one time in 20."""

DISTINCT = 0.632
"""The share of samples that a bootstrap draws at least once."""

BEAR_REPEATS = ("gaussian", "box", "kde")


@method(
    directed=False,
    seeded=True,
    default_estimator="gaussian",
    cost="120 N²E",
    citation="de Matos Simoes & Emmert-Streib 2012",
)
def bc3net(
    experiment: Experiment,
    estimator: Estimator,
    mi: Floats,
    *,
    rounds: Count = 100,
    native: bool = False,
) -> Scores:
    """How often a pair holds a gene's strongest partner, over `rounds` bootstrap samples.

    A partner counts only if it beats a permutation null, at 5% over all pairs together. With
    `native`, the score is that frequency alone.

    Our choices: pairs rank by frequency, then by mutual information, and no binomial test follows.
    The selected network is the pairs found in most rounds. The null is the largest value in 19
    tables that are shuffled gene by gene and then resampled. Estimators that repeated samples would
    mislead (`ksg1`, `ksg2`, `adaptive`, and any added one that is not discrete) get subsamples of
    63% in place of the bootstrap.
    """
    columns = experiment.columns()
    columns = columns.take(present(columns.values)[0])
    samples, genes = columns.values.shape
    repeats = estimator.name in BEAR_REPEATS or estimator.entropy is not None
    least = estimator.bound(estimator.least_samples)()
    size = samples if repeats else min(samples, max(least, round(DISTINCT * samples)))
    calls = (rounds + SHUFFLES) * genes
    refuse_slow_questions(
        "bc3net", estimator.on(columns.take(np.arange(size))), calls, calls * genes / 2
    )
    rng = experiment.rng("bc3net")

    def resampled(values: Floats) -> Floats:
        rows = np.sort(rng.choice(samples, size, replace=repeats))
        return estimator.on(
            replace(columns, values=values[rows], seed=int(rng.integers(2**63)))
        ).matrix()

    null = max(resampled(rng.permuted(columns.values, axis=0)).max() for _ in range(SHUFFLES))
    found = np.zeros((genes, genes))
    for _ in range(rounds):
        found += strongest_partners(resampled(columns.values), null)
    return Scores((found if native else found + pair_ranks(mi)) / rounds, kept=2 * found > rounds)
