"""An autoregression for each gene, from which to draw series that are as smooth as its own."""

import numpy as np

from grnbench.core.arrays import Floats, Ints, Mask, standardise

MOST_LAGS = 10


class Autoregression:
    """A gene's series share one model, with as many lags as Akaike's criterion picks."""

    def __init__(self, values: Floats, lengths: Ints) -> None:
        """`values` are samples × genes: series of the given `lengths`, one after another."""
        self._lengths, self._starts = lengths, np.cumsum(lengths) - lengths
        self._series = np.repeat(np.arange(len(lengths)), lengths)
        self._age = np.arange(len(values)) - self._starts[self._series]
        self._by_age = [self._starts[lengths > age] + age for age in range(1, lengths.max())]
        self._seen = ~np.isnan(values)
        self._values = standardise(_bridged(values))
        room = min((np.median(lengths) - 1) // 4, np.count_nonzero(self._age) // 10)
        self._most = int(np.clip(room, 1, MOST_LAGS))
        self._lags = self._best_lags()
        self._moved: Mask = self._age[:, None] >= self._lags
        self._observed = self._fit(self._values, self._lags, self._moved)
        self._use(self._observed)

    def calibrate(self, drawn: list[Floats]) -> None:
        """Move the weights so that series `drawn` from the model will fit as the real ones do.

        Least squares finds a short series rougher than it is (Kilian 1998).
        """
        fits = [self._fit(standardise(_bridged(v)), self._lags, self._moved) for v in drawn]
        change = self._observed - np.mean(fits, axis=0)
        # Stop at a random walk, as a model beyond it explodes.
        room = np.maximum(1 - self._weights[:, 1:].sum(axis=1), 0)
        rise = change[:, 1:].sum(axis=1)
        share = np.divide(room, rise, out=np.ones_like(room), where=rise > room)
        self._use(self._weights + share[:, None] * change)

    def simulate(self, keys: Floats) -> Floats:
        """Rerun each series from its own start on its own residuals, ordered by uniform `keys`.

        Series of equal length then change places, which parts the genes' starts and levels too.
        """
        order = np.argsort(2 * self._series[:, None] + np.where(self._moved, keys, -1), axis=0)
        noise = np.take_along_axis(self._residuals, order, axis=0) + self._weights[:, 0]
        values, back = self._values.copy(), np.arange(1, self._most + 1)
        for rows in self._by_age:
            past = values[np.maximum(rows[:, None] - back, 0)]
            step = noise[rows] + np.einsum("rlg,gl->rg", past, self._weights[:, 1:])
            values[rows] = np.where(self._moved[rows], np.clip(step, -1e9, 1e9), values[rows])
        partners = np.empty((len(self._lengths), values.shape[1]), dtype=np.intp)
        partners[np.argsort(self._lengths)] = np.argsort(
            self._lengths[:, None] + keys[self._starts], axis=0
        )
        sources = self._starts[partners][self._series] + self._age[:, None]
        return np.take_along_axis(values, sources, axis=0)

    def _use(self, weights: Floats) -> None:
        self._weights, self._residuals = weights, self._errors(weights)

    def _errors(self, weights: Floats) -> Floats:
        return self._values - np.einsum("grl,gl->rg", self._inputs(self._values), weights)

    def _inputs(self, values: Floats) -> Floats:
        """Lay out genes × samples × (a constant, then each lag)."""
        lagged = (np.roll(values.T, lag, axis=1) for lag in range(1, self._most + 1))
        return np.stack([np.ones(values.T.shape), *lagged], axis=2)

    def _best_lags(self) -> Ints:
        rows = self._seen & (self._age[:, None] >= self._most)
        criteria = []
        for lags in range(1, self._most + 1):
            weights = self._fit(self._values, np.full(rows.shape[1], lags), rows)
            error = np.square(self._errors(weights)).sum(axis=0, where=rows)
            criteria.append(rows.sum(axis=0) * np.log(np.maximum(error, 1e-12)) + 2 * lags)
        return np.argmin(criteria, axis=0) + 1

    def _fit(self, values: Floats, lags: Ints, rows: Mask) -> Floats:
        """Give each gene's intercept and weights, by least squares over its `rows`."""
        inputs = self._inputs(values) * (rows & self._seen).T[:, :, None]
        inputs *= np.arange(self._most + 1) <= lags[:, None, None]
        inverse = np.linalg.pinv(inputs.mT @ inputs, rtol=1e-10, hermitian=True)
        return (inverse @ (inputs.mT @ values.T[:, :, None]))[:, :, 0]


def _bridged(values: Floats) -> Floats:
    """Draw straight lines across missing cells."""
    bridged, rows, missing = np.nan_to_num(values), np.arange(len(values)), np.isnan(values)
    for gene in np.flatnonzero(missing.any(axis=0) & ~missing.all(axis=0)):
        seen = ~missing[:, gene]
        bridged[:, gene] = np.interp(rows, rows[seen], values[seen, gene])
    return bridged
