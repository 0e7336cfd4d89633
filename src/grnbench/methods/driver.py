"""Run a method under the guarantees that all methods share.

A method sees only the genes that vary, in an order drawn from their names. So a constant gene
scores 0 and changes no other score, and the order of a table's columns cannot reach a ranking.
"""

from collections.abc import Sequence
from dataclasses import fields, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from grnbench.core.arrays import Ints, present, varies
from grnbench.core.errors import InputError, NotApplicable, listing, notify
from grnbench.core.experiment import Experiment
from grnbench.core.scores import Scores
from grnbench.core.seeds import derive
from grnbench.estimators.registry import find_estimator
from grnbench.methods.combination import Combination
from grnbench.methods.definition import Method
from grnbench.methods.registry import find_method

LEAST_SAMPLES = 3


class MalformedScores(InputError):
    """A method returned something other than a finite genes × genes matrix."""


def run(
    combination: Combination, experiment: Experiment, parts: Sequence[Scores] | None = None
) -> Scores:
    """Score an experiment. `parts` are the scores of `combination.parts()`, if already known."""
    if parts is None:
        parts = [run(part, experiment) for part in combination.parts()]
    active = np.flatnonzero(varies(experiment.values))
    draws = [derive(experiment.seed, "order", experiment.genes[gene]) for gene in active]
    return run_in_order(combination, experiment, parts, active[np.argsort(draws)])


def run_in_order(
    combination: Combination, experiment: Experiment, parts: Sequence[Scores], order: Ints
) -> Scores:
    """Score an experiment, showing the method the genes at the positions `order`."""
    method = find_method(combination.method)
    count = len(experiment.genes)
    _require_needs(method, experiment)
    if len(order) < 2:
        return Scores(np.zeros((count, count)))
    seen = _usable(method, experiment.take_genes(order))
    matrices = [part.values[np.ix_(order, order)] for part in parts]
    inputs = {
        "experiment": seen,
        "estimator": find_estimator(combination.estimator) if combination.estimator else None,
        "mi": matrices[0] if matrices else None,
        "members": matrices,
    }
    result = method.bound(method.function)(**{name: inputs[name] for name in method.inputs})
    scores = result if isinstance(result, Scores) else Scores(result)
    restored = {
        part.name: _restored(method, matrix, seen.genes, order, count)
        for part in fields(scores)
        if (matrix := getattr(scores, part.name)) is not None or part.name == "values"
    }
    return _finished(method, Scores(**restored), order)


def report_idle_genes(experiment: Experiment) -> None:
    """Name, in one notice, the genes that score 0 whatever the method."""
    idle = [experiment.genes[gene] for gene in np.flatnonzero(~varies(experiment.values))]
    if idle:
        notify(f"genes that are constant or have no values score 0: {listing(idle)}")


def _require_needs(method: Method, experiment: Experiment) -> None:
    if method.needs == "time-series" and not experiment.runs:
        raise NotApplicable(f"{method.name} needs a time series, and these are steady states")
    if method.needs == "perturbations" and not experiment.perturbs:
        raise NotApplicable(f"{method.name} needs samples that name a gene in a `perturbed` column")
    if (samples := len(experiment.values)) < LEAST_SAMPLES:
        raise NotApplicable(
            f"{method.name} needs at least {LEAST_SAMPLES} samples, and has {samples}"
        )


def _usable(method: Method, experiment: Experiment) -> Experiment:
    """Give a method that cannot cope with missing cells the complete samples, still in time."""
    sampled, whole = present(experiment.values)
    if method.missing or method.uses_estimator or method.members or whole.all():
        return experiment
    complete = np.count_nonzero(whole)
    if complete < LEAST_SAMPLES:
        raise NotApplicable(
            f"{method.name} needs samples with a value for every gene, and has {complete}"
        )
    if (sampled & ~whole).any():
        notify(f"{method.name} uses only the {complete} samples that have a value for every gene")
    return experiment.complete()


def _restored(
    method: Method, matrix: Any, genes: tuple[str, ...], order: Ints, count: int
) -> NDArray[Any]:
    """Put a method's matrix back among all genes, in the table's order."""
    if hasattr(matrix, "reindex") and set(matrix.index) == set(genes):
        matrix = matrix.reindex(index=genes, columns=genes)
    matrix = np.asarray(matrix)
    if matrix.shape != (len(genes), len(genes)) or matrix.dtype.kind not in "biuf":
        raise MalformedScores(
            f"{method.name} must return {len(genes)} × {len(genes)} numbers, "
            f"not {matrix.dtype} of shape {matrix.shape}"
        )
    whole = np.zeros((count, count), dtype=matrix.dtype)
    whole[np.ix_(order, order)] = matrix
    np.fill_diagonal(whole, 0)
    return whole


def _finished(method: Method, scores: Scores, order: Ints) -> Scores:
    values = scores.values.astype(np.float64, copy=False)
    if not np.isfinite(values).all():
        raise MalformedScores(f"{method.name} returned scores that are not finite")
    if scores.distances is not None:
        idle = np.ones(len(values), dtype=np.bool_)
        idle[order] = False
        scores.distances[idle] = scores.distances[:, idle] = np.nan
    signs = None if scores.signs is None else np.sign(scores.signs).astype(np.int8)
    return replace(scores, values=values, signs=signs)
