"""Condition every pair on a third gene: on each in turn, or in a large network on a shortlist."""

from collections.abc import Sequence

import numpy as np

from grnbench.core.arrays import Floats, Ints, Mask
from grnbench.core.errors import notify
from grnbench.estimators.information import Information
from grnbench.methods.budget import refuse_slow_questions

EXHAUSTIVE_GENES = 100
SHORTLIST = 10

CHOOSING_SECONDS = 1e-8
"""The time to weigh one gene as the third of one pair."""


def thirds_to_try(name: str, genes: int, shortlist: int | None) -> int:
    """Count the third genes to try for each pair: as asked, else all, else a shortlist."""
    if shortlist is None and genes > EXHAUSTIVE_GENES:
        notify(
            f"{name} is approximate beyond {EXHAUSTIVE_GENES} genes: it tries {SHORTLIST} third "
            f"genes for each pair ({name}:shortlist={genes} tries all)"
        )
        return SHORTLIST
    return min(genes, shortlist or genes)


def refuse_slow_minima(
    name: str, information: Information, genes: int, pairs: float, size: int
) -> None:
    """Refuse to try the `size` closest thirds of so many pairs, if that would be too slow."""
    thirds_of_a_target = min(genes, 2 * (genes * size) ** 0.5)
    choosing = pairs * genes * CHOOSING_SECONDS
    refuse_slow_questions(name, information, genes * thirds_of_a_target, pairs * size, choosing)


def closest_thirds(to_sources: Floats, to_target: Floats, size: int, allowed: Mask) -> Mask:
    """Mark, for each source (row), the `size` allowed genes closest to both it and the target.

    Genes that tie across the cut are all left out, so their order plays no part.
    """
    if size >= len(to_target):
        return allowed
    closeness = np.where(allowed, np.minimum(to_sources, to_target), -np.inf)
    return closeness > np.partition(closeness, -size - 1)[:, -size - 1, None]


def given_thirds(
    information: Information,
    sources: Ints,
    target: int,
    thirds: Ints,
    wanted: Mask,
    past: Sequence[int] | Ints = (),
) -> Floats:
    """Estimate I(source; target | past, third) where sources × thirds is wanted; NaN elsewhere."""
    answers = np.full(wanted.shape, np.nan)
    for third in np.flatnonzero(wanted.any(axis=0)):
        rows = np.flatnonzero(wanted[:, third])
        answers[rows, third] = information(sources[rows], target, [*past, thirds[third]])
    return answers


def least_given_thirds(
    information: Information,
    sources: Ints,
    target: int,
    thirds: Ints,
    wanted: Mask,
    past: Sequence[int] | Ints = (),
) -> Floats:
    """Take each source's least answer of `given_thirds`. One with no third gene is given none."""
    least = np.fmin.reduce(given_thirds(information, sources, target, thirds, wanted, past), axis=1)
    alone = np.isnan(least)
    least[alone] = information(sources[alone], target, past)
    return least
