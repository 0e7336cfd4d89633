"""Run a method under the guarantees that all methods share.

A method sees only the genes that vary, in an order drawn from their names. So a constant gene
scores 0 and changes no other score, and the order of a table's columns cannot reach a ranking.
"""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from grnbench.core.arrays import Floats, Ints, present
from grnbench.core.errors import InputError, NotApplicable, listing, notify
from grnbench.core.experiment import Experiment
from grnbench.core.scores import Scores
from grnbench.core.seeds import derive_each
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
    return run_in_order(combination, experiment, parts, _order(experiment))


def run_in_order(
    combination: Combination, experiment: Experiment, parts: Sequence[Scores], order: Ints
) -> Scores:
    """Score an experiment, showing the method the genes at the positions `order`."""
    method = find_method(combination.method)
    _require_needs(method, experiment)
    if len(order) < 2:
        return Scores(np.zeros((len(experiment.genes),) * 2))
    result = method.bound(method.function)(**_inputs(method, combination, experiment, parts, order))
    return _finished(method, result, experiment, order)


def run_block(combination: Combination, experiment: Experiment, block: int, blocks: int) -> Floats:
    """Score one of several blocks of targets, for a method that has `for_targets`."""
    method, order = find_method(combination.method), _order(experiment)
    _require_needs(method, experiment)
    targets = np.arange(block, len(order), blocks)
    if method.for_targets is None or len(order) < 2 or not len(targets):
        return np.zeros((len(order), len(targets)))
    inputs = _inputs(method, combination, experiment, [], order)
    return method.bound(method.for_targets)(targets=targets, **inputs)


def join_blocks(combination: Combination, experiment: Experiment, blocks: list[Floats]) -> Scores:
    """Give what `run` gives, from the results of `run_block`. The list is emptied as it goes."""
    method, order, count = find_method(combination.method), _order(experiment), len(blocks)
    matrix = np.empty((len(order), len(order)))
    while blocks:
        piece = blocks.pop()
        matrix[:, len(blocks) :: count] = piece
    for row in () if method.directed else range(len(matrix)):
        matrix[row, :row] = matrix[:row, row]
    return _finished(method, matrix, experiment, order)


def report_idle_genes(experiment: Experiment) -> None:
    """Name, in one notice, the genes that score 0 whatever the method."""
    idle = [experiment.genes[gene] for gene in np.flatnonzero(~experiment.varying)]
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


def _order(experiment: Experiment) -> Ints:
    active = np.flatnonzero(experiment.varying)
    draws = derive_each(experiment.seed, "order", experiment.genes)
    return active[np.argsort(draws[active])]


def _inputs(
    method: Method,
    combination: Combination,
    experiment: Experiment,
    parts: Sequence[Scores],
    order: Ints,
) -> dict[str, Any]:
    makers: dict[str, Callable[[], Any]] = {
        "experiment": lambda: _usable(method, experiment.take_genes(order)),
        "estimator": lambda: find_estimator(combination.estimator),
        "mi": lambda: _reordered(parts[0].values, order),
        "members": lambda: [_reordered(part.values, order) for part in parts],
    }
    return {name: makers[name]() for name in method.inputs}


def _finished(method: Method, result: Any, experiment: Experiment, order: Ints) -> Scores:
    """Check a method's matrices, and put them back among all genes in the table's order."""
    scores = result if isinstance(result, Scores) else Scores(result)
    seen = [experiment.genes[gene] for gene in order.tolist()]
    places = np.full(len(experiment.genes), -1)
    places[order] = np.arange(len(order))

    def restored(matrix: Any, kind: type, idle: float = 0) -> Any:
        if matrix is None:
            return None
        if not len(order):
            return np.zeros((len(places),) * 2, dtype=kind)
        whole = _reordered(_numbers(method, matrix, seen).astype(kind, copy=False), places)
        whole[places < 0] = whole[:, places < 0] = idle
        np.fill_diagonal(whole, 0)
        return whole

    values = restored(scores.values, np.float64)
    if values is None or not np.isfinite(values).all():
        raise MalformedScores(f"{method.name} did not return a finite score for every pair")
    return Scores(
        values,
        signs=restored(None if scores.signs is None else np.sign(scores.signs), np.int8),
        kept=restored(scores.kept, np.bool_),
        distances=restored(scores.distances, np.float64, idle=np.nan),
    )


def _numbers(method: Method, matrix: Any, genes: list[str]) -> NDArray[Any]:
    if hasattr(matrix, "reindex") and set(matrix.index) == set(genes):
        matrix = matrix.reindex(index=genes, columns=genes)
    matrix = np.asarray(matrix)
    if matrix.shape != (len(genes), len(genes)) or matrix.dtype.kind not in "biuf":
        raise MalformedScores(
            f"{method.name} must return {len(genes)} × {len(genes)} numbers, "
            f"not {matrix.dtype} of shape {matrix.shape}"
        )
    return matrix


def _reordered(matrix: NDArray[Any], order: Ints) -> NDArray[Any]:
    """Give `matrix[np.ix_(order, order)]`, four times as fast: a few rows stay in the cache."""
    result = np.empty((len(order), len(order)), dtype=matrix.dtype)
    for start in range(0, len(order), 32):
        rows = slice(start, start + 32)
        matrix[order[rows]].take(order, axis=1, out=result[rows], mode="clip")
    return result
