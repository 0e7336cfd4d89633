"""Data like an experiment's, in which the genes are independent of one another.

Every gene keeps its own values, in another order. Steady states are shuffled. Time series follow
an autoregression fitted to the gene, from their own first values and with its residuals shuffled,
so they keep their autocorrelation. Shifting them in a circle would not do: a series of T points
has only T shifts, and a short one loses much of its autocorrelation at the seam.
"""

from dataclasses import replace

import numpy as np
from scipy.special import ndtri

from grnbench.core.arrays import Floats, Ints, Mask, varies
from grnbench.core.experiment import Experiment
from grnbench.core.ties import mean_ranks

MOST_LAGS = 10
BIAS_RUNS = 20
"""How many simulated series measure the bias of a fit, which is large for short series."""


class Surrogates:
    """Draws surrogates of one experiment. Missing cells, and a perturbed gene's own, stay put."""

    def __init__(self, experiment: Experiment) -> None:
        self._experiment = experiment
        values = experiment.values
        self._free: Mask = ~np.isnan(values) & varies(values)
        if experiment.perturbed is not None:
            self._free &= experiment.perturbed[:, None] != np.array(experiment.genes)
        self._timed = np.zeros(len(values), dtype=np.bool_)
        runs = []
        for rows in experiment.runs:  # a cell on two branches goes with the first
            runs.append(rows[~self._timed[rows]])
            self._timed[rows] = True
        runs = [rows for rows in runs if len(rows)]
        self._rows = np.concatenate(runs) if runs else np.zeros(0, dtype=np.intp)
        self._model = None
        if runs:
            held = np.where(self._free, values, np.nan)[self._rows]
            age = np.concatenate([np.arange(len(rows)) for rows in runs])
            self._model = Autoregression(_normal_scores(held), age)
            self._model.remove_bias([self._keys("bias", n)[self._rows] for n in range(BIAS_RUNS)])

    def draw(self, number: int) -> Experiment:
        """Draw the surrogate with this number."""
        keys = self._keys("surrogate", number)
        if self._model:
            keys[self._rows] = self._model.simulate(keys[self._rows])
        values = self._experiment.values.copy()
        for rows in (self._timed, ~self._timed):
            values[rows] = _arranged(values[rows], keys[rows], self._free[rows])
        return replace(self._experiment, values=values)

    def _keys(self, *names: object) -> Floats:
        experiment = self._experiment
        draws = [experiment.rng(*names, g).random(len(experiment.values)) for g in experiment.genes]
        return np.column_stack(draws)


class Autoregression:
    """One model a gene, shared by all series, with as many lags as Schwarz's criterion picks."""

    def __init__(self, values: Floats, age: Ints) -> None:
        """`values` are series one after another, and `age` counts the rows of each from 0."""
        self._age = age
        self._seen = ~np.isnan(values)
        self._values = _bridged(values)
        steps = np.count_nonzero(age)
        self._most = int(np.clip(min(np.median(age) // 2, steps // 10), 1, MOST_LAGS))
        self._lags = self._best_lags()
        self._weights, self._residuals, self._fitted = self._fit(
            self._values, self._lags, self._lags
        )
        self._by_age = [np.flatnonzero(age == step) for step in range(1, age.max() + 1)]

    def remove_bias(self, keys: list[Floats]) -> None:
        """Correct the weights by their error on series drawn from the model (Kilian 1998)."""
        again = [self._fit(self.simulate(k), self._lags, self._lags)[0] for k in keys]
        change = self._weights - np.mean(again, axis=0)
        # Stop at a random walk, as a model beyond it explodes.
        room = np.maximum(1 - self._weights[:, 1:].sum(axis=1), 0)
        rise = change[:, 1:].sum(axis=1)
        share = np.divide(room, rise, out=np.ones_like(room), where=rise > room)
        self._weights += share[:, None] * change

    def simulate(self, keys: Floats) -> Floats:
        """Run the model on its residuals, in the order of `keys`."""
        shuffled = np.argsort(np.where(self._fitted, keys, np.inf), axis=0)
        # Missing cells have no residual of their own, so they reuse others.
        moved = self._age[:, None] >= self._lags
        turn = (np.cumsum(moved, axis=0) - 1) % np.maximum(self._fitted.sum(axis=0), 1)
        noise = np.take_along_axis(self._residuals, np.take_along_axis(shuffled, turn, 0), 0)
        noise += self._weights[:, 0]
        values, back = self._values.copy(), np.arange(1, self._most + 1)
        for rows in self._by_age:
            past = values[np.maximum(rows[:, None] - back, 0)]
            step = noise[rows] + np.einsum("rlg,gl->rg", past, self._weights[:, 1:])
            values[rows] = np.where(moved[rows], np.clip(step, -1e6, 1e6), values[rows])
        return values

    def _best_lags(self) -> Ints:
        genes = self._values.shape[1]
        criteria = []
        for lags in range(1, self._most + 1):
            _, residuals, used = self._fit(self._values, np.full(genes, lags), self._most)
            count = np.maximum(used.sum(axis=0), 1)
            error = np.maximum(np.square(residuals).sum(axis=0), 1e-12)
            criteria.append(count * np.log(error) + lags * np.log(count))
        return np.argmin(criteria, axis=0) + 1

    def _fit(self, values: Floats, lags: Ints, start: Ints | int) -> tuple[Floats, Floats, Mask]:
        """Give each gene's intercept and weights, its residuals, and the rows that they are for."""
        used = self._seen & (self._age[:, None] >= start)
        inputs = np.ones((*values.shape[::-1], self._most + 1))
        for lag in range(1, self._most + 1):
            inputs[:, :, lag] = (np.roll(values, lag, axis=0) * (lag <= lags)).T
        inputs *= used.T[:, :, None]
        outputs = (values * used).T[:, :, None]
        weights = np.linalg.pinv(inputs.mT @ inputs, rtol=1e-10) @ (inputs.mT @ outputs)
        return weights[:, :, 0], (outputs - inputs @ weights)[:, :, 0].T, used


def _normal_scores(values: Floats) -> Floats:
    scores = values.copy()
    for column in scores.T:
        seen = ~np.isnan(column)
        column[seen] = ndtri(mean_ranks(column[seen]) / (seen.sum() + 1))
    return scores


def _bridged(values: Floats) -> Floats:
    """Draw straight lines across missing cells."""
    bridged, rows = np.nan_to_num(values), np.arange(len(values))
    for column, seen in zip(bridged.T, ~np.isnan(values.T), strict=True):
        if seen.any():
            column[:] = np.interp(rows, rows[seen], column[seen])
    return bridged


def _arranged(values: Floats, keys: Floats, free: Mask) -> Floats:
    """Deal each column's free values out again, so that they rank as its `keys` do."""
    ascending = np.sort(np.where(free, values, np.inf), axis=0)
    dealt = np.empty_like(values)
    np.put_along_axis(dealt, np.argsort(np.where(free, keys, np.inf), axis=0), ascending, axis=0)
    return np.where(free, dealt, values)
