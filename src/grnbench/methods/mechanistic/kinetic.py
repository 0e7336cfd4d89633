"""Bayesian selection of regulators in a rate law."""

import numpy as np

from grnbench.core.experiment import Experiment
from grnbench.core.scores import Scores
from grnbench.methods.budget import refuse_if_slow
from grnbench.methods.definition import method
from grnbench.methods.mechanistic._regime import NOISY, Regime
from grnbench.methods.mechanistic._sampler import Sampler

LEAST_PROBABILITY = 1e-30


@method(seeded=True, cost="N²M")
def kinetic(experiment: Experiment) -> Scores:
    """How much the data raise the probability that a regulator is in a target's rate law.

    Each gene decays at its own rate, and is made at a rate that is a product of a few saturating
    functions of other genes. A sampler averages over which genes those are, and learns the decay
    rates, thresholds, exponents, noise and any unnamed perturbations along the way. It takes time
    series with even or uneven steps, steady states, knockouts, or a mixture.

    The score is log(posterior / prior probability): above 0 the data favour the edge, below 0
    they speak against it. Edges with a probability above one half are kept, and all have signs.
    """
    if not experiment.candidates.any():
        return Scores(np.zeros((len(experiment.genes),) * 2))
    _refuse_if_slow(experiment, NOISY)  # the cheaper regime, before any work
    sampler = Sampler(experiment)
    _refuse_if_slow(experiment, sampler.regime)
    return scores_of(sampler, sampler.regime)


def scores_of(sampler: Sampler, regime: Regime) -> Scores:
    """Run a sampler, and score every pair of its genes."""
    posterior, genes = sampler.run(regime), len(sampler.targets)
    signed = np.zeros((2, genes, genes))
    signed[:, sampler.regulators] = posterior.activates, posterior.inhibits
    probability = np.maximum(signed.sum(axis=0), LEAST_PROBABILITY)
    return Scores(
        np.log(probability / posterior.prior),
        signs=np.sign(signed[0] - signed[1]).astype(np.int8),
        kept=probability > 0.5,
    )


def _refuse_if_slow(experiment: Experiment, regime: Regime) -> None:
    samples, genes = experiment.values.shape
    regulators = int(experiment.candidates.sum())
    terms = regime.group(regulators) * (regulators + len(experiment.runs))
    visit = 4e-4 + 1e-6 * samples + 1e-9 * terms * samples * (2 + regime.sweeps / 2)
    refuse_if_slow("kinetic", regime.rounds * genes * visit)
