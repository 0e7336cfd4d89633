import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from scipy import stats
from sklearn.metrics import average_precision_score, roc_auc_score, roc_curve

from grnbench.evaluation.ranking import Ranking

rankings = st.lists(st.tuples(st.integers(-3, 6), st.booleans()), min_size=2, max_size=60)


def unzip(rows):
    scores, true = np.array([r[0] for r in rows], dtype=float), np.array([r[1] for r in rows])
    assume(true.any() and not true.all())
    return scores, true


@given(rankings)
def test_areas_match_scikit_learn_with_ties(rows):
    scores, true = unzip(rows)
    ranking = Ranking(scores, true)
    assert ranking.auroc() == pytest.approx(roc_auc_score(true, scores))
    assert ranking.average_precision() == pytest.approx(average_precision_score(true, scores))


@given(rankings)
def test_unlisted_pairs_tie_last(rows):
    scores, true = unzip(rows)
    ranking = Ranking(np.where(scores < 0, np.nan, scores), true)
    assert ranking.auroc() == pytest.approx(roc_auc_score(true, np.maximum(scores, -1)))


@given(rankings)
def test_p_value_is_mann_whitneys(rows):
    scores, true = unzip(rows)
    assume(np.ptp(scores))
    test = stats.mannwhitneyu(
        scores[true], scores[~true], False, alternative="greater", method="asymptotic"
    )
    assert Ranking(scores, true).auroc_p_value() == pytest.approx(test.pvalue)


@given(rankings)
def test_roc_follows_scikit_learns(rows):
    scores, true = unzip(rows)
    rates = np.array([0.0137, 0.3141, 0.7071])
    false, hit, _ = roc_curve(true, scores)
    assert Ranking(scores, true).roc(rates) == pytest.approx(np.interp(rates, false, hit))


def test_rounding_error_is_a_tie():
    scores = np.array([0.1 + 0.2, 0.3, 1e-17, -1e-17])
    assert Ranking(scores, np.array([True, False, True, False])).auroc() == 0.5


def test_tiny_scores_still_rank():
    assert Ranking(np.array([3e-30, 2e-30, 1e-30]), np.array([True, False, False])).auroc() == 1


def test_a_constant_ranking_scores_chance():
    ranking = Ranking(np.ones(30), np.arange(30) < 5)
    assert ranking.auroc() == 0.5
    assert ranking.auroc_p_value() == 1
    for precision in (ranking.average_precision, ranking.integrated_precision):
        assert precision() == pytest.approx(1 / 6)
    assert ranking.early_precision() == pytest.approx(1 / 6)


def test_early_precision_shares_a_block_that_the_cut_splits():
    ranking = Ranking(np.array([3.0, 2, 2, 2, 1]), np.array([True, True, False, False, False]))
    assert ranking.early_precision() == pytest.approx((1 + 1 / 3) / 2)
    assert ranking.precision_at(np.array([0, 0.5, 1])) == pytest.approx([1, 1, 0.5])
