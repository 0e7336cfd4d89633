import numpy as np
import pandas as pd
import pytest
from scipy import stats

from grnbench.evaluation.leaderboard import MEANS, compare, rank
from grnbench.evaluation.statistics import bootstrap_interval, holm

rng = np.random.default_rng(0)
BASE = rng.normal(0.6, 0.05, 12)
RESULTS = {
    "control": BASE,
    "good": BASE + rng.normal(0.1, 0.01, 12),
    "lucky": BASE + np.resize([0.1, -0.098], 12),
    "poor": BASE - rng.normal(0.1, 0.01, 12),
}


def scores(results=RESULTS, settings=1):
    rows = [
        {"collection": "c", "network": str(n), "method": method, "estimator": "", "setting": s}
        | {"scoring": "directed", "auroc": v, "aupr": v / 2, "auroc_p": 0.01, "seconds": 1}
        | dict.fromkeys(MEANS, 0.0)
        for method, values in results.items()
        for n, v in enumerate(values)
        for s in range(settings)
    ]
    return pd.DataFrame(rows)


def test_holm_by_hand():
    adjusted = holm(np.array([0.04, np.nan, 0.01, 0.03]))
    assert adjusted == pytest.approx([0.06, np.nan, 0.03, 0.06], nan_ok=True)


def test_the_interval_of_a_large_sample_is_the_normal_one():
    values = np.random.default_rng(1).normal(size=400)
    expected = stats.norm.interval(0.95, values.mean(), stats.sem(values))
    assert bootstrap_interval(values) == pytest.approx(expected, abs=0.01)


def test_only_a_significant_lead_beats_the_controls():
    board = rank(scores(), ["scoring"], ["control"])
    assert board["method"].tolist() == ["good", "lucky", "control", "poor"]
    assert board["beats_controls"].tolist() == ["yes", "unclear", "control", "no"]
    assert board["p_chance"].iloc[0] < 1e-6 < 0.05 < board["p_chance"].iloc[-1]


@pytest.mark.parametrize("settings", [1, 3])
def test_pairs_are_t_tests_over_networks_however_much_is_swept(settings):
    tests = compare(scores(settings=settings), ["scoring"]).query("metric == 'auroc'")
    assert len(tests) == 6
    for row in tests.itertuples():
        expected = stats.ttest_rel(RESULTS[row.method], RESULTS[row.other_method]).pvalue
        assert (row.p, row.networks) == (pytest.approx(expected), 12)
        assert row.p_holm >= row.p


def test_a_method_that_lacks_networks_gets_no_rank():
    board = rank(scores(RESULTS | {"partial": [0.99, 0.98]}), ["scoring"], ["control"])
    assert board["method"].iloc[-1] == "partial"
    assert board["rank"].isna().tolist() == [False] * 4 + [True]


def test_scoring_rules_never_share_a_board():
    both = pd.concat([scores(), scores().assign(scoring="undirected", auroc=0.5)])
    board = rank(both, ["scoring"], ["control"])
    assert board.query("scoring == 'directed'")["rank"].tolist() == [1, 2, 3, 4]
    assert board.query("scoring == 'undirected'")["rank"].tolist() == [1, 1, 1, 1]
