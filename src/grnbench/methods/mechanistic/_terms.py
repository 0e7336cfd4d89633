"""The terms that may enter a gene's log production rate, and what is learnt about their shapes.

A term has a source, a kind and four numbers. For a regulator these are the logs of its threshold
K (as a share of the regulator's highest level), its Hill exponent n, its log fold change and its
gain; the term is gain × log((1 + fold × u) / (1 + u)) with u = (level / K)ⁿ. For a pulse, whose
source is a series, the first number is the share of that series for which it lasts.
"""

from dataclasses import dataclass

import numpy as np

from grnbench.core.arrays import Floats, Ints
from grnbench.methods.mechanistic._timeline import Timeline

ACTIVATOR, INHIBITOR, PULSE = range(3)

VAGUE_MEANS = np.array([[-1.0, 0.5, 0.5, 0.0], [-1.0, 0.5, 0.5, 0.0], [0.6, 0.0, 0.0, 0.0]])
VAGUE_DEVIATIONS = np.array([[1.5, 0.5, 1.0, 0.3], [1.5, 0.5, 1.0, 0.3], [0.4, 0.0, 0.0, 0.0]])
"""The prior of each kind's four numbers. It counts for as much as half an edge found."""


@dataclass(frozen=True)
class Pool:
    """The terms on offer in one round: `group` from each regulator, then from each series."""

    timeline: Timeline
    log_levels: Floats
    """Rows × regulators, as shares of each one's highest level."""
    reading: Floats
    """The multiples of its first and second difference that turn a row into a step's average."""
    group: int
    kinds: Ints
    shapes: Floats

    def columns(self, terms: Ints, shapes: Floats) -> Floats:
        """Evaluate some of the terms, each with a given shape, in every row."""
        sources, pulses = terms // self.group, self.kinds[terms] == PULSE
        threshold, exponent, depth, gain = shapes[~pulses].T
        fold = np.exp((1 - 2 * self.kinds[terms[~pulses]]) * np.exp(np.minimum(depth, 3)))
        logs = np.exp(exponent) * (self.log_levels[:, sources[~pulses]] - threshold)
        power = np.exp(np.clip(logs, -200, 200))
        effects = np.exp(gain) * np.log((1 + fold * power) / (1 + power))
        columns = np.empty((len(effects), len(terms)))
        columns[:, ~pulses] = self.timeline.read(effects - effects.mean(axis=0), self.reading)
        series = sources[pulses] - self.log_levels.shape[1]
        columns[:, pulses] = self.timeline.pulses(series, shapes[pulses, 0])
        return columns


class Shapes:
    """A normal distribution of shapes for each kind of term, learnt from all targets."""

    def __init__(self, log_levels: Floats, series: int, group: int) -> None:
        self.group = group
        self.means, self.deviations = VAGUE_MEANS.copy(), VAGUE_DEVIATIONS.copy()
        signed = np.arange(log_levels.shape[1] * group) % 2
        self.kinds = np.concatenate([signed, np.full(series * group, PULSE)])
        # Genes share no unit, so it is learnt which of a gene's own levels its thresholds follow.
        marks = np.column_stack([log_levels[0], log_levels.mean(axis=0)])
        self.marks = np.vstack([marks - marks.mean(axis=0), np.zeros((series, 2))])
        self.slopes = np.zeros(2)

    def draw(self, rng: np.random.Generator) -> Floats:
        """Draw a shape for every term."""
        shapes = rng.normal(self.means[self.kinds], self.deviations[self.kinds])
        shapes[:, 0] += np.repeat(self.marks @ self.slopes, self.group)
        shapes[self.kinds == PULSE, 0] = np.clip(shapes[self.kinds == PULSE, 0], 0.05, 1)
        return shapes

    def learn(self, terms: Ints, shapes: Floats, weights: Floats, stride: float) -> None:
        """Fit the distributions to weighted terms. A `stride` above 1 overshoots, to hasten."""
        kinds, marks = self.kinds[terms], self.marks[terms // self.group]
        regulating = weights * (kinds != PULSE)
        centred = marks - regulating @ marks / (regulating.sum() + 1e-9)
        weighted = centred.T * regulating
        self.slopes = np.linalg.solve(
            weighted @ centred + 2 * np.eye(2), weighted @ (shapes[:, 0] - self.means[kinds, 0])
        )
        shapes = shapes - np.outer(marks @ self.slopes, [1, 0, 0, 0])
        for kind in (ACTIVATOR, INHIBITOR, PULSE):
            own, weight = shapes[kinds == kind], weights[kinds == kind]
            total = weight.sum() + 0.5
            mean = (weight @ own + VAGUE_MEANS[kind] / 2) / total
            squares = weight @ (own - mean) ** 2 + VAGUE_DEVIATIONS[kind] ** 2 / 2
            self.deviations[kind] = np.sqrt(squares / total)
            self.means[kind] += stride * (mean - self.means[kind])
