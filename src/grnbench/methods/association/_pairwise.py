"""Apply a symmetric measure to every two genes, over the samples that both have."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from grnbench.core.arrays import Floats, present
from grnbench.core.experiment import Experiment
from grnbench.estimators.definition import Estimator
from grnbench.methods.budget import refuse_if_slow
from grnbench.methods.correlation import LEAST_SHARED

SECONDS_PER_GAPPED_PAIR = 6e-5
"""A pair with missing cells is measured on its own."""


def pairwise(
    name: str,
    experiment: Experiment,
    prepare: Callable[[Floats], NDArray[Any]],
    measure: Callable[[Any, Any], Floats],
    seconds: Callable[[int], float],
    least: int = LEAST_SHARED,
) -> Floats:
    """Fill the genes × genes matrix of a measure, or refuse if that would take too long.

    `prepare` turns samples × genes into an array whose last axis is the genes. `measure` takes some
    of those genes and one more, and gives a value for each of the former. Neither sees a missing
    cell or a constant gene. `seconds` projects the cost of a pair from the number of samples.
    """
    values = experiment.values[present(experiment.values)[0]]
    samples, genes = values.shape
    whole = genes - int(np.isnan(values).any(axis=0).sum())
    pairs, whole_pairs = genes * (genes - 1) / 2, whole * (whole - 1) / 2
    refuse_if_slow(name, pairs * seconds(samples) + (pairs - whole_pairs) * SECONDS_PER_GAPPED_PAIR)

    def paired(sources: NDArray[Any], targets: NDArray[Any], _: NDArray[Any]) -> Floats:
        each = range(sources.shape[-1])
        return np.concatenate(
            [measure(sources.take([i], axis=-1), targets[..., 0, i].copy()) for i in each]
        )

    estimator = Estimator(
        lambda sources, target, _: measure(sources, target[..., 0]),
        prepare=lambda columns: prepare(columns.values),
        paired=paired,
        least_samples=lambda: least,
        name=name,
    )
    return estimator.on(experiment.columns()).matrix()


def by_gene(values: NDArray[Any]) -> NDArray[Any]:
    """Lay samples × genes out with each gene's samples side by side, as the kernels read them."""
    return np.ascontiguousarray(values.T)
