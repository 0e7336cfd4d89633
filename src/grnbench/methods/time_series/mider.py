"""Mutual information distance and entropy reduction."""

from dataclasses import replace

import numpy as np

from grnbench.core.arrays import Floats, Ints, Mask
from grnbench.core.experiment import Experiment
from grnbench.core.scores import Scores
from grnbench.core.specs import Count
from grnbench.estimators.definition import Estimator
from grnbench.estimators.information import Information
from grnbench.estimators.normalisation import linfoot
from grnbench.methods.definition import method
from grnbench.methods.entropy_reduction import reduce_entropies
from grnbench.methods.ranking import tier
from grnbench.methods.time_series._lags import (
    entropy_distances,
    lagged_information,
    peaks,
    with_history,
)


@method(
    needs="time-series",
    default_estimator="shrink",
    seeded=True,
    cost="(L + p)N²E for L lags and p parents",
    citation="Villaverde et al. 2014",
)
def mider(
    experiment: Experiment,
    estimator: Estimator,
    mi: Floats,
    *,
    lags: Count = 10,
    parents: Count = 2,
    native: bool = False,
) -> Scores:
    """The links that `ert` finds, pointed by transfer entropy, on the map of `emc`.

    A link's strength is the share of the target's entropy that it removes. Those below
    (the largest − 0.3) / 2, held between 0 and 0.2, are dropped. Each of the rest points the way
    of the larger transfer entropy, at the lag where the pair shares most.

    Our choices: the strength is Linfoot's form of the gain if the estimator is not binned, and
    transfer entropy uses a lag of at least 1. Links rank first, by strength, and all other pairs
    by `emc`. The authors' toolbox coarsens its bins against the bias of sparse tables; the default
    estimator, `shrink`, does that job here. The toolbox also indexes transfer entropy differently,
    so its arrows may differ.
    """
    peak, peak_lags = peaks(mi, lagged_information("mider", experiment, estimator, lags))
    information = estimator.on(experiment.columns())
    chosen, gains = reduce_entropies(
        "mider", information, mi, experiment.candidates, parents, rate_rest=False
    )
    strengths = _strengths(information, np.where(chosen, gains, 0))
    links = chosen & (strengths >= np.clip((strengths.max() - 0.3) / 2, 0, 0.2))
    pair_lags = np.where(peak >= peak.T, peak_lags, peak_lags.T).clip(min=1)
    turned = _pointing_back(experiment, estimator, links, pair_lags) & experiment.candidates
    kept = (links & ~turned) | turned.T
    strengths = np.where(links, strengths, 0)
    base = np.where(kept, np.maximum(strengths, strengths.T), peak)
    return replace(tier(kept, base, native), distances=entropy_distances(peak))


def _strengths(information: Information, gains: Floats) -> Floats:
    if information.estimator.entropy is None:
        return linfoot(gains)
    entropies = information.entropies()
    return np.divide(gains, entropies, out=np.zeros_like(gains), where=entropies > 0)


def _pointing_back(experiment: Experiment, estimator: Estimator, links: Mask, lags: Ints) -> Mask:
    """Mark the links along which more entropy is transferred from the column to the row."""
    back = np.zeros_like(links)
    for lag in np.unique(lags[links]).tolist():
        columns, pasts = with_history(experiment, 1, lag)
        information, earlier, later = estimator.on(columns), columns.at(lag), columns.at(0)
        for i, j in np.argwhere(links & (lags == lag)):
            along = information(earlier[i], later[j], pasts[j])
            against = information(earlier[j], later[i], pasts[i])
            back[i, j] = against[0] > along[0]
    return back
