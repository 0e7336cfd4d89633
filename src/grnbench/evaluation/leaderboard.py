"""Rank combinations over networks, and test the differences."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd

from grnbench.core.arrays import Floats, Mask
from grnbench.evaluation.statistics import LEVEL, bootstrap_interval, holm, p_above_zero, p_not_zero

COMBINATION = ["method", "estimator"]
NETWORK = ["collection", "network"]
NEVER_POOLED = ("design", "variant")
"""Swept keys whose values get a leaderboard each, as scoring rules do."""

MEANS = [
    "early_precision",
    "early_precision_ratio",
    "sign_accuracy",
    "fan_in_error",
    "fan_out_error",
    "cascade_error",
    "feed_forward_error",
]


def board_keys(swept: Sequence[str]) -> list[str]:
    """List the columns that tell one leaderboard from another."""
    return ["scoring", *(key for key in swept if key in NEVER_POOLED)]


def rank(scores: pd.DataFrame, by: Sequence[str], controls: Sequence[str]) -> pd.DataFrame:
    """Give a row to each combination in each group of `by`, the best AUROC first.

    A network's results are first averaged over whatever else is swept. A combination that lacks
    some of its group's results is listed last without a rank, as its mean is over other networks.
    """
    boards = [_labelled(_board(rows, controls), labels) for labels, rows in _groups(scores, by)]
    return pd.concat(boards, ignore_index=True) if boards else pd.DataFrame(columns=list(by))


def compare(scores: pd.DataFrame, by: Sequence[str]) -> pd.DataFrame:
    """Test each two combinations of a leaderboard against each other on the cases they share."""
    tests = [
        _labelled(_pairs(rows, metric), labels | {"metric": metric})
        for labels, rows in _groups(scores, by)
        for metric in ("auroc", "aupr")
    ]
    return pd.concat(tests, ignore_index=True) if tests else pd.DataFrame(columns=list(by))


def _groups(scores: pd.DataFrame, by: Sequence[str]) -> Iterator[tuple[dict[str, Any], Any]]:
    for values, rows in scores.groupby(list(by), sort=False, dropna=False):
        yield dict(zip(by, values, strict=True)), rows


def _labelled(table: pd.DataFrame, labels: dict[str, Any]) -> pd.DataFrame:
    return table.assign(**labels)[[*labels, *table.columns]]


class _Cases:
    """One metric as cases × combinations, where a case is a network in one setting."""

    def __init__(self, rows: pd.DataFrame, metric: str) -> None:
        column, self.combinations = pd.MultiIndex.from_frame(rows[COMBINATION]).factorize()
        case = rows.groupby(["setting", *NETWORK], sort=False).ngroup().to_numpy()
        self.values = np.full((case.max() + 1, len(self.combinations)), np.nan)
        self.values[case, column] = rows[metric]
        self._network = np.empty(len(self.values), dtype=np.intp)
        self._network[case] = rows.groupby(NETWORK, sort=False).ngroup()

    def by_network(self, values: Floats) -> Floats:
        if self._network.max() + 1 == len(values):
            return values
        return pd.DataFrame(values).groupby(self._network).mean().to_numpy()


def _board(rows: pd.DataFrame, controls: Sequence[str]) -> pd.DataFrame:
    grouped = rows.groupby(COMBINATION, sort=False)
    cases = {metric: _Cases(rows, metric) for metric in ("auroc", "aupr")}
    auroc = cases["auroc"]
    board = pd.DataFrame(list(auroc.combinations), columns=COMBINATION)
    board["networks"] = (~np.isnan(auroc.by_network(auroc.values))).sum(axis=0)
    for metric, found in cases.items():
        columns = [each[~np.isnan(each)] for each in found.by_network(found.values).T]
        board[metric] = [each.mean() for each in columns]
        board[f"{metric}_sd"] = [each.std(ddof=1) if len(each) > 1 else np.nan for each in columns]
        board[[f"{metric}_low", f"{metric}_high"]] = list(map(bootstrap_interval, columns))
    board[MEANS] = grouped[MEANS].mean().to_numpy()
    board["seconds"] = grouped["seconds"].median().to_numpy()
    over_networks = p_above_zero(auroc.by_network(auroc.values) - 0.5)
    over_pairs = grouped["auroc_p"].max().to_numpy()
    board["p_chance"] = holm(np.where(board["networks"] > 1, over_networks, over_pairs))
    board["beats_controls"] = _verdicts(auroc, board["method"].isin(controls).to_numpy())
    whole = np.isnan(auroc.values).sum(axis=0) == 0
    level = board["auroc"].round(12)
    board.insert(0, "rank", level[whole].rank(ascending=False, method="min").astype("Int64"))
    return board.iloc[np.lexsort((-level, ~whole))]


def _verdicts(auroc: _Cases, is_control: Mask) -> list[str]:
    """Say `yes` if a combination is significantly above every control, `unclear` if only above."""
    ahead = np.ones(len(is_control), dtype=np.bool_)
    worst = np.zeros(len(is_control))
    for control in auroc.values.T[is_control]:
        leads = auroc.by_network(auroc.values - control[:, None])
        ahead &= np.nansum(leads, axis=0) > 0
        worst = np.maximum(worst, p_above_zero(leads))
    significant = holm(np.where(is_control, np.nan, worst)) < LEVEL
    return np.select([is_control, significant, ahead], ["control", "yes", "unclear"], "no").tolist()


def _pairs(rows: pd.DataFrame, metric: str) -> pd.DataFrame:
    cases = _Cases(rows, metric)
    first, second = np.triu_indices(len(cases.combinations), k=1)
    leads = cases.by_network(cases.values[:, first] - cases.values[:, second])
    names = np.array(list(cases.combinations))
    table = pd.DataFrame(
        np.hstack([names[first], names[second]]),
        columns=[*COMBINATION, "other_method", "other_estimator"],
    )
    table["networks"] = (~np.isnan(leads)).sum(axis=0)
    table["difference"] = pd.DataFrame(leads).mean()
    table["p"] = p_not_zero(leads)
    table["p_holm"] = holm(table["p"].to_numpy())
    return table[table["networks"] > 0]
