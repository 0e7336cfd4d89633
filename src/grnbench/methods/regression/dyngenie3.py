"""dynGENIE3."""

import numpy as np

from grnbench.core.arrays import Floats
from grnbench.core.errors import NotApplicable
from grnbench.core.experiment import Experiment
from grnbench.core.specs import Count
from grnbench.methods.correlation import LEAST_SHARED
from grnbench.methods.definition import method
from grnbench.methods.regression._forest import TREES, importances

LEAST_LEVEL = 1e-6


@method(
    needs="time-series",
    seeded=True,
    cost="trees · N^1.5 M log M",
    citation="Huynh-Thu & Geurts 2018",
)
def dyngenie3(experiment: Experiment, *, trees: Count = TREES) -> Floats:
    """A regulator's importance in a random forest that predicts how fast a target is made.

    The response is dx/dt + αx, with the decay rate α estimated from the target's highest and
    lowest values in each series. Steps may be uneven. The target is among its own predictors; the
    others' scores are then scaled to sum to 1. `trees` is as in `genie3`.

    Our choices: steady states in the table are not used.
    """
    before, after, steps = experiment.transitions()
    if len(steps) < LEAST_SHARED:
        raise NotApplicable(f"dyngenie3 needs at least {LEAST_SHARED} steps, and has {len(steps)}")
    now = experiment.values[before]
    made = (experiment.values[after] - now) / steps[:, None] + decay_rates(experiment) * now
    scores = importances("dyngenie3", experiment, now, made, trees, own=True)
    np.fill_diagonal(scores, 0)
    totals = scores.sum(axis=0)
    return scores / np.where(totals > 0, totals, 1)


def decay_rates(experiment: Experiment) -> Floats:
    """Give the fastest exponential decay that joins each gene's extremes within one series."""
    before, after, steps = experiment.transitions()
    floor = experiment.values[np.union1d(before, after)].min()
    ends = np.cumsum([len(rows) - 1 for rows in experiment.runs])
    rates = np.zeros(len(experiment.genes))
    for rows, own_steps in zip(experiment.runs, np.split(steps, ends[:-1]), strict=True):
        clock = np.concatenate([[0], np.cumsum(own_steps)])
        values = experiment.values[rows]
        levels = np.maximum(values - floor, LEAST_LEVEL)
        apart = np.abs(clock[values.argmax(axis=0)] - clock[values.argmin(axis=0)])
        fall = np.log(levels.max(axis=0) / levels.min(axis=0))
        rates = np.maximum(rates, fall / np.where(apart > 0, apart, np.inf))
    return rates
