import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from grnbench.core.arrays import standardise
from grnbench.core.seeds import derive, derive_each
from grnbench.core.ties import CHUNK, mean_ranks


@given(st.lists(st.integers(-4, 4)))
def test_mean_ranks_are_scipys(scores):
    assert mean_ranks(np.array(scores, dtype=float)).tolist() == stats.rankdata(scores).tolist()


def test_ties_are_found_across_chunks():
    scores = np.arange(3 * CHUNK) // 5 * 1.0
    assert np.array_equal(mean_ranks(scores), stats.rankdata(scores))


@pytest.mark.parametrize("scale", [1e-200, 1, 1e200])
def test_any_scale_standardises_but_rounding_noise_does_not(scale):
    values = np.array([[1, 0.1 + 0.2], [2, 0.3], [3, 0.3]]) * scale
    assert standardise(values) == pytest.approx(np.array([[-1, 0], [0, 0], [1, 0]]))


@given(st.lists(st.text()))
def test_seeds_of_many_names_are_those_of_each(names):
    assert derive_each(7, "order", names).tolist() == [derive(7, "order", name) for name in names]


def test_seeds_never_change_between_releases():
    assert derive(1, "CenturySF", "1") == 2979116142068803245
