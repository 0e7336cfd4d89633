"""Low-order partial correlations."""

from math import comb
from typing import Literal

import numpy as np

from grnbench.core.arrays import Floats
from grnbench.core.experiment import Experiment
from grnbench.core.scores import Scores
from grnbench.core.specs import Whole
from grnbench.methods.budget import refuse_if_slow
from grnbench.methods.correlation import correlations
from grnbench.methods.definition import method

LEAST_REMAINDER = 1e-10
"""A gene of which the conditions leave a smaller share of the variance is fixed by them."""


@method(directed=False, missing=True, cost="N^(order + 2)", citation="de la Fuente et al. 2004")
def pcor(
    experiment: Experiment,
    *,
    order: Whole = 1,
    correlation: Literal["pearson", "spearman"] = "pearson",
) -> Scores:
    """The least that is left of a pair's correlation when a few other genes are held fixed.

    `order` is the most genes that are held fixed at once; the authors go up to 2. `correlation`
    is what the partial correlations are derived from. The sign is that of the plain correlation.

    Our choices: the authors drop an edge as soon as one test is not significant, so the score is
    the smallest size over all sets of up to `order` genes, the empty one included. A set that fixes
    either gene, such as a copy of it, is passed over. With missing cells, each plain correlation
    comes from the samples that its two genes share.
    """
    genes = len(experiment.genes)
    order = min(order, genes - 2)
    sets = sum(comb(genes, size) for size in range(min(order, 20) + 1))
    refuse_if_slow("pcor", sets * (2e-5 + 4e-9 * genes**2))
    plain = correlations(experiment.values, ranked=correlation == "spearman")
    least = np.abs(plain)
    _lower(least, plain, order, 0)
    return Scores(np.minimum(least, least.T), signs=np.sign(plain).astype(np.int8))


def _lower(least: Floats, covariances: Floats, order: int, first: int) -> None:
    """Hold up to `order` more genes fixed, from `first` on, and keep each pair's least size."""
    for gene in range(first, len(least) if order else 0):
        if covariances[gene, gene] > LEAST_REMAINDER:
            along = covariances[gene] / np.sqrt(covariances[gene, gene])
            rest = np.outer(-along, along)
            rest += covariances
            _lower(least, rest, order - 1, gene + 1)
            left = rest.diagonal()
            scale = 1 / np.sqrt(np.where(left > LEAST_REMAINDER, left, np.nan))
            rest *= scale
            rest *= scale[:, None]
            np.fmin(least, np.abs(rest, out=rest), out=least)
