"""What an instrument makes of the true levels."""

from dataclasses import replace

import numpy as np

from grnbench.core.arrays import Floats
from grnbench.core.experiment import Experiment
from grnbench.simulation.draws import streams
from grnbench.simulation.settings import Protocol
from grnbench.simulation.transform import transformed

_POISSON_LIMIT = 1e18
"""NumPy draws no count of a larger mean, whose noise would be a billionth of it."""


def measured(clean: Experiment, protocol: Protocol) -> Experiment:
    """Apply noise, dropout, rounding and the transform, in that order."""
    values = clean.values
    if protocol.noise:
        pairs = zip(values.T, streams(clean.seed, "noise", clean.genes), strict=True)
        values = np.column_stack([_noisy(levels, protocol, rng) for levels, rng in pairs])
    if protocol.dropout:
        own = streams(clean.seed, "dropout", clean.genes)
        lost = np.column_stack([rng.random(len(values)) < protocol.dropout for rng in own])
        values = np.where(lost, 0.0, values)
    if protocol.digits:
        values = rounded(values, protocol.digits)
    return transformed(replace(clean, values=values), protocol.transform)


def _noisy(levels: Floats, protocol: Protocol, rng: np.random.Generator) -> Floats:
    match protocol.noise_model:
        case "additive":
            return rng.normal(levels, protocol.noise)
        case "log-normal":
            return levels * rng.lognormal(0, protocol.noise, len(levels))
        case "counts":
            means = levels / protocol.noise**2
            counts = rng.poisson(np.minimum(means, _POISSON_LIMIT))
            return np.where(means < _POISSON_LIMIT, counts, means)


def rounded(values: Floats, digits: int) -> Floats:
    """Round to significant digits, as printing and reading back would."""
    size = np.floor(np.log10(np.abs(values), out=np.zeros_like(values), where=values != 0))
    places = np.minimum(digits - 1 - size, 308)
    # Only positive powers of ten are exact, so one of the two scales is always 1.
    up, down = 10 ** np.maximum(places, 0), 10 ** np.maximum(-places, 0)
    return np.rint(values * up / down) * down / up
