"""Data like an experiment's, in which the genes are independent of one another.

Every gene keeps its own values, in another order. Steady states are shuffled. Time series take
the order of a series drawn from the gene's autoregression, so they keep their autocorrelation.
Shifting them in a circle would not do: a series of T points has only T shifts, and a short one
loses much of its autocorrelation at the seam.
"""

from dataclasses import replace

import numpy as np
from scipy.special import ndtri

from grnbench.core.arrays import Floats, Mask, standardise
from grnbench.core.experiment import Experiment
from grnbench.core.ties import mean_ranks
from grnbench.evaluation.autoregression import Autoregression

CALIBRATIONS = 2
CALIBRATION_DRAWS = 10


class Surrogates:
    """Draws surrogates of one experiment. Missing cells, and a perturbed gene's own, stay put."""

    def __init__(self, experiment: Experiment) -> None:
        self._experiment = experiment
        self._free: Mask = ~np.isnan(experiment.values) & experiment.varying
        if experiment.perturbed is not None:
            self._free &= experiment.perturbed[:, None] != np.array(experiment.genes)
        self._steady = np.ones(len(experiment.values), dtype=np.bool_)
        runs = []
        for rows in experiment.runs:  # a cell on two branches goes with the first
            runs.append(rows[self._steady[rows]])
            self._steady[rows] = False
        self._model = None
        if runs:
            self._timed = np.concatenate(runs)
            lengths = np.array([len(rows) for rows in runs if len(rows)])
            raw = np.where(self._free, experiment.values, np.nan)[self._timed]
            # A skewed gene, such as one of raw counts, follows a linear model only by its ranks.
            self._ranked = _memory(_normal_scores(raw)) > _memory(raw)
            self._model = Autoregression(self._series(experiment), lengths)
            for step in range(CALIBRATIONS):
                drawn = (self.draw("calibration", step, n) for n in range(CALIBRATION_DRAWS))
                self._model.calibrate([self._series(surrogate) for surrogate in drawn])

    def draw(self, *names: object) -> Experiment:
        """Draw the surrogate that `names` identify."""
        experiment = self._experiment
        values = experiment.values.copy()
        streams = (experiment.rng("surrogate", *names, gene) for gene in experiment.genes)
        keys = np.column_stack([stream.random(len(values)) for stream in streams])
        groups = [np.flatnonzero(self._steady)]
        if self._model:
            keys[self._timed] = self._model.simulate(keys[self._timed])
            groups.append(self._timed)
        for rows in groups:
            values[rows] = _arranged(values[rows], keys[rows], self._free[rows])
        return replace(experiment, values=values)

    def _series(self, experiment: Experiment) -> Floats:
        series = np.where(self._free, experiment.values, np.nan)[self._timed]
        series[:, self._ranked] = _normal_scores(series[:, self._ranked])
        return series


def _normal_scores(values: Floats) -> Floats:
    scores = values.copy()
    for column in scores.T:
        seen = ~np.isnan(column)
        column[seen] = ndtri(mean_ranks(column[seen]) / (seen.sum() + 1))
    return scores


def _memory(values: Floats) -> Floats:
    """Sum the products of neighbouring standard scores, a multiple of the autocorrelation."""
    means = np.nansum(values, axis=0) / np.maximum((~np.isnan(values)).sum(axis=0), 1)
    scores = standardise(np.where(np.isnan(values), means, values))
    return np.abs(np.sum(scores[1:] * scores[:-1], axis=0))


def _arranged(values: Floats, keys: Floats, free: Mask) -> Floats:
    """Deal each column's free values out again, so that they rank as its `keys` do."""
    ascending = np.sort(np.where(free, values, np.inf), axis=0)
    dealt = np.empty_like(values)
    np.put_along_axis(dealt, np.argsort(np.where(free, keys, np.inf), axis=0), ascending, axis=0)
    return np.where(free, dealt, values)
