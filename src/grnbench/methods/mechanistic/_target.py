"""The chain of one target gene: its terms, its decay rate, its noise and its true levels.

Production is the exponential of a sum of terms. Each visit makes that linear about the production
that the smoothed levels imply, as a generalised linear model does, so that the coefficients can
be integrated out.
"""

from dataclasses import dataclass

import numpy as np

from grnbench.core.arrays import Floats, Mask
from grnbench.methods.mechanistic import _filter
from grnbench.methods.mechanistic._regime import Regime
from grnbench.methods.mechanistic._selection import FIXED, SLOTS, select
from grnbench.methods.mechanistic._terms import PULSE, Pool
from grnbench.methods.mechanistic._timeline import Timeline

LOG_DECAY = (-6.0, 3.0)
SIZE_BOUNDS = np.array([[-20.0, -28.0, 0.0], [3.0, 3.0, 2.0]])
SIZE_JUMPS = np.resize([1.0, 0.5, 0.2], 13)
INTERCEPT_VARIANCE = 100.0


@dataclass(frozen=True)
class Round:
    """What all targets share during one round."""

    regime: Regime
    pool: Pool
    columns: Floats
    """The pool's terms, with room for the `FIXED` columns."""
    precision: float
    """No level is trusted to a smaller share of itself than this."""
    decay_prior: tuple[float, float]
    size_prior: Floats


@dataclass(frozen=True)
class Rows:
    """A gene's rows at one rate of decay, in the terms of `_filter`."""

    keep: Floats
    scale: Floats
    """How far the level moves for one unit of log production."""
    noise: Floats
    variances: Floats
    response: Floats

    def whiten(self, columns: Floats) -> Floats:
        """Put columns of log production on the scale of independent noise of variance 1."""
        return _filter.whiten(columns, self.scale, self.keep, self.noise, self.variances)


class Target:
    """The state of one gene's chain. Levels have mean 1."""

    def __init__(
        self,
        timeline: Timeline,
        measured: Floats,
        silent: Mask,
        decay: float,
        roughness: float,
        rng: np.random.Generator,
    ) -> None:
        """`silent` rows say nothing about the gene's regulators."""
        self.timeline, self.measured, self.rng = timeline, measured, rng
        self.silence = np.where(silent, np.inf, 1.0)
        self.floor = measured[measured > 0].min()
        self.smoothed, self.average = measured, measured
        self.production = measured / 10
        self.decay = decay
        self.sizes = np.array([np.clip(roughness, -12, 0), roughness, 1.5])
        self.terms, self.shapes = np.zeros(0, dtype=np.intp), np.zeros((0, 4))
        self.background = 1.0
        self.unpredictable = 0.0
        """The share of a step's variance that comes from noise in production."""

    def visit(self, shared: Round, background: Floats, odds: Floats) -> Floats:
        """Move the chain on, and give each term's probability. Held terms keep their shapes."""
        self._linearise(shared.precision)
        rows, pool, slack = self._rows(self.decay), shared.pool, shared.regime.slack
        decay_mean, decay_deviation = shared.decay_prior
        if restart := shared.regime.restart:
            self.background = 1.0

        pulses = pool.kinds == PULSE
        prior = np.empty((2, len(odds) + FIXED))
        prior[:, :-FIXED] = ~pulses, np.where(pulses, 1.0, slack**2)
        prior[:, -FIXED:] = [0, 0, 0], [1, INTERCEPT_VARIANCE, 1e-12]
        if restart:
            prior[:, -1] = decay_mean - self.decay, decay_deviation**2
        fixed = np.column_stack([rows.response, np.ones(len(rows.keep)), self._slope(rows)])
        held = np.concatenate([self.terms, np.arange(len(odds), len(odds) + FIXED)])
        design = rows.whiten(shared.columns)
        design[:, held] = rows.whiten(np.hstack([pool.columns(self.terms, self.shapes), fixed]))

        white = rows.whiten(background)
        spectrum, axes = np.linalg.eigh(white.T @ white)
        sweeps = shared.regime.sweeps
        included, terms, self.background = select(
            design,
            (white @ axes).T @ design,
            np.maximum(spectrum, 0),
            prior,
            odds,
            pool.group,
            self.rng.permutation(self.terms),
            self.background,
            self.rng.random((sweeps, SLOTS, 4)),
            sweeps // 4,
        )
        shapes = pool.shapes.copy()
        shapes[self.terms] = self.shapes
        if not restart:
            self.terms, self.shapes = terms, shapes[terms]

        spread = np.repeat([[0], [self.background]], background.shape[1], axis=1)
        self._refit(
            np.hstack([background, pool.columns(terms, shapes[terms]), fixed[:, 1:]]),
            np.hstack([spread, prior[:, terms], prior[:, 1 - FIXED :]]),
            shared,
        )
        return included

    def _linearise(self, precision: float) -> None:
        """Choose the production about which to linearise, and the levels that set the noise."""
        levels = np.maximum(self.average, 0) + self.floor
        self.levels = np.array([np.log(levels), (precision * levels) ** 2])
        noise = _filter.noise_variances(self.sizes, self.levels, self.silence)[1]
        keep = self.timeline.kept(self.decay)
        implied = (self.smoothed - keep * self.smoothed[self.timeline.before]) / (1 - keep)
        self.production = np.maximum(implied, np.maximum(self.production, np.sqrt(noise)) / 10)
        # Production below the noise cannot be seen on a log scale, so the log is shifted by it.
        self.shifted = self.production + np.sqrt(noise.min())

    def _rows(self, decay: float) -> Rows:
        keep = self.timeline.kept(decay)
        scale = (1 - keep) * self.shifted
        process, noise = _filter.noise_variances(self.sizes, self.levels, scale * self.silence)
        expected = keep * self.measured[self.timeline.before] + (1 - keep) * self.production
        response = np.log(self.shifted) + (self.measured - expected) / scale
        variances = _filter.innovation_variances(keep, process, noise)
        return Rows(keep, scale, noise, variances, response)

    def _slope(self, rows: Rows) -> Floats:
        """Give the column whose coefficient is a small change in the log rate of decay."""
        surplus = self.smoothed[self.timeline.before] - self.production
        return np.log(np.maximum(rows.keep, 1e-300)) * rows.keep * surplus / rows.scale

    def _refit(self, columns: Floats, prior: Floats, shared: Round) -> None:
        """Update decay, levels and noise, given a model whose last column is the `_slope`."""
        rng, (mean, deviation) = self.rng, shared.decay_prior
        normal = rng.standard_normal(len(columns.T))

        def fit(decay: float) -> tuple[float, float, Rows, Floats]:
            rows = self._rows(decay)
            white = rows.whiten(np.column_stack([columns, rows.response]))
            cost, coefficients = _filter.regress(white.T @ white, prior, normal, rows.variances)
            return cost + ((decay - mean) / deviation) ** 2 / 2, decay, rows, coefficients

        jumps = deviation * rng.standard_normal(2) * [1, 0.3]
        if shared.regime.restart:
            jumps[0] = np.clip(fit(self.decay)[3][0, -1], -0.5, 0.5)
            prior[:, -1] = 0, 1e-12
        current = fit(self.decay)
        for jump in jumps:
            proposed = fit(np.clip(current[1] + jump, *LOG_DECAY))
            if proposed[0] < current[0] + rng.exponential():
                current = proposed

        _, self.decay, rows, coefficients = current
        residuals = rows.scale * (rows.response - coefficients @ columns.T)
        likeliest, drawn = residuals[0], residuals[1]
        errors = _filter.measurement_errors(likeliest, rows.keep, rows.noise, rows.variances)
        self.smoothed = self.measured - errors
        self.average = (self.average + self.smoothed) / 2
        # A settled series repeats its rounding error, which would pass for no noise at all.
        repeats = shared.regime.restart & (self.measured == self.measured[self.timeline.before])
        _filter.sample_sizes(
            self.sizes,
            shared.size_prior,
            SIZE_BOUNDS,
            SIZE_JUMPS
            * rng.standard_normal(len(SIZE_JUMPS))
            * rng.choice([0.4, 2], len(SIZE_JUMPS)),
            rng.exponential(size=len(SIZE_JUMPS)),
            drawn,
            rows.keep,
            self.levels,
            np.where(repeats, np.inf, rows.scale * self.silence),
        )
        heard = np.isfinite(self.silence)
        process = np.exp(self.sizes[0]) * (rows.scale[heard] ** 2).sum()
        self.unpredictable = process / (rows.variances[heard].sum() + 1e-3 * len(heard))
