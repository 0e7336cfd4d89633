"""The methods that start from the matrix of mutual information."""

import math
from itertools import permutations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from support import assert_matches, experiment_of, oracle_experiment, oracle_matrix, scores_of

from grnbench.core.errors import InputError, NotApplicable
from grnbench.methods import background, dpi
from grnbench.methods.combination import Combination
from grnbench.methods.relevance.aracne import aracne
from grnbench.methods.relevance.c3net import c3net
from grnbench.methods.relevance.clr import clr
from grnbench.methods.relevance.mrnet import mrnet
from grnbench.methods.relevance.mrnetb import mrnetb

CORRELATIONS = np.array([[1, 0.6, 0.36], [0.6, 1, 0.6], [0.36, 0.6, 1]])
CHAIN = -0.5 * np.log(1 - (CORRELATIONS - np.eye(3)) ** 2)


@st.composite
def matrices(draw, ties=True, symmetric=True, most=40):
    """Some values are negative, as KSG's are. Tied ones are eighths, so their sums are exact."""
    genes = draw(st.integers(2, most))
    values = np.random.default_rng(draw(st.integers(0, 999))).exponential(size=(genes, genes)) - 0.1
    if ties and draw(st.booleans()):
        values = (8 * values).round() / 8 + 0.0
    np.fill_diagonal(values, 0)
    return np.triu(values) + np.triu(values).T if symmetric else values


def off_diagonal(matrix):
    return matrix[~np.eye(len(matrix), dtype=bool)]


def test_clr_gives_the_reference_values():
    assert_matches(scores_of(oracle_experiment(), "clr", "gaussian"), oracle_matrix("clr"))


@pytest.mark.parametrize("name", ["aracne", "mrnet", "c3net"])
def test_selections_keep_the_reference_edges_in_order(name):
    expected = oracle_matrix(name)
    assert_matches(scores_of(oracle_experiment(), f"{name}:native=true", "gaussian"), expected)
    ranking, kept = scores_of(oracle_experiment(), name, "gaussian"), expected > 0
    assert ((ranking > 1) == kept).all()
    assert (stats.rankdata(ranking[kept]) == stats.rankdata(expected[kept].round(10))).all()


@pytest.mark.parametrize("selection", [aracne, mrnet, c3net])
def test_a_chain_loses_its_shortcut(selection):
    native = selection.function(CHAIN, native=True).values
    assert native[[0, 1, 0], [1, 2, 2]] == pytest.approx([0.2231, 0.2231, 0], abs=5e-5)


@given(matrices(symmetric=False), st.sampled_from([0, 0.15, 0.9]), st.booleans())
def test_survivors_equal_a_search_of_all_triangles(matrix, tolerance, symmetric):
    matrix = np.maximum(matrix, matrix.T) if symmetric else matrix
    expected = matrix > 0
    for i, j, k in permutations(range(len(matrix)), 3):
        if matrix[i, j] < (1 - tolerance) * min(matrix[i, k], matrix[k, j]):
            expected[i, j] = False
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(dpi, "CELLS", 200)
        patch.setattr(dpi, "SWEEPS", 2)
        assert (dpi.survivors(matrix, tolerance) == expected).all()


@given(matrices())
def test_aracne_with_full_tolerance_ranks_as_mi(mi):
    ranking = aracne.function(mi, tolerance=1).values
    assert (stats.rankdata(off_diagonal(ranking)) == stats.rankdata(off_diagonal(mi))).all()


def test_rounding_error_does_not_break_a_triangle():
    mi = 0.3 * (1 - np.eye(3))
    mi[0, 1] = mi[1, 0] = 0.3 - 1e-16
    assert off_diagonal(aracne.function(mi).kept).all()


@given(matrices(symmetric=False))
def test_background_equals_its_twin(dynamic):
    static = dynamic + dynamic.T

    def z(value, row, own):
        rest = np.delete(row, own)
        return max(0, (value - rest.mean()) / rest.std(ddof=1)) if np.ptp(rest) else 0

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(background, "CELLS", 100)
        mixed, plain = background.background_corrected(static, dynamic), clr.function(static)
    assert (plain == plain.T).all()
    for i, j in list(permutations(range(len(static)), 2))[:: len(static) // 2]:
        for actual, values in ((mixed, dynamic), (plain, static)):
            expected = math.hypot(z(values[i, j], static[i], i), z(values[i, j], values[:, j], j))
            assert actual[i, j] == pytest.approx(expected, abs=1e-11)


def test_clr_of_one_link_and_of_a_flat_matrix():
    mi = np.zeros((4, 4))
    mi[0, 1] = mi[1, 0] = 0.2
    assert clr.function(mi) == pytest.approx(mi / 0.2 * math.sqrt(8 / 3))
    assert not clr.function(0.7 * (1 - np.eye(7))).any()


def assert_selection(selection, mi, values, chosen):
    kept = chosen | chosen.T
    recorded = np.where(chosen, values, -np.inf)
    base = np.where(kept, np.maximum(recorded, recorded.T), np.maximum(values, values.T))
    assert selection.function(mi, native=True).values == pytest.approx(base * kept, abs=1e-11)
    ranks = stats.rankdata(off_diagonal(base + 100 * kept).round(9))
    assert (stats.rankdata(off_diagonal(selection.function(mi).values)) == ranks).all()


@given(matrices())
def test_mrnet_equals_its_twin(mi):
    values, chosen = np.zeros(mi.shape), np.zeros(mi.shape, dtype=bool)
    for target in range(len(mi)):
        taken, stopped = [], False
        while len(taken) < len(mi) - 1:
            scores = mi[target] - (mi[taken].mean(axis=0) if taken else 0)
            scores[[target, *taken]] = -np.inf
            best = scores.round(11).argmax()
            stopped |= scores[best] < 0
            values[target, best], chosen[target, best] = (
                scores[best],
                scores[best] > 0 and not stopped,
            )
            taken.append(best)
    assert_selection(mrnet, mi, values, chosen)


@given(matrices(ties=False, most=14))
def test_mrnetb_equals_a_twin_that_ends_when_no_swap_improves(mi):
    values, chosen = np.zeros(mi.shape), np.zeros(mi.shape, dtype=bool)

    def score(target, gene, members):
        rest = [mi[gene, other] for other in members - {gene}]
        return mi[target, gene] - sum(rest) / max(1, len(rest))

    for target in range(len(mi)):
        others = set(range(len(mi))) - {target}
        members = others
        while len(members) > 1:
            lowest, worst = min((score(target, gene, members), gene) for gene in members)
            if lowest >= 0:
                break
            members = members - {worst}
        while True:
            sets = [members] + [members ^ {a, b} for a in members for b in others - members]
            best = np.argmax([sum(score(target, gene, each) for gene in each) for each in sets])
            if not best:
                break
            members = sets[best]
        for gene in others:
            values[target, gene], chosen[target, gene] = (
                score(target, gene, members),
                gene in members,
            )
    assert_selection(mrnetb, mi, values, chosen)


@given(matrices(ties=False))
def test_c3net_is_a_forest_within_aracne(mi):
    kept = c3net.function(mi).kept
    assert kept.sum() / 2 < len(mi)
    assert not (kept & ~aracne.function(mi).kept).any()


def test_c3net_drops_a_partner_below_the_mean():
    mi = np.array([[0, 0.9, 0.1], [0.9, 0, 0.2], [0.1, 0.2, 0]])
    assert (c3net.function(mi).kept == (mi == 0.9)).all()


@pytest.mark.parametrize("estimator", ["gaussian", "bins", "adaptive"])
def test_bc3net_always_finds_a_long_chain(estimator):
    values = np.random.default_rng(0).multivariate_normal(np.zeros(3), CORRELATIONS, 2000)
    found = scores_of(experiment_of(values), "bc3net:native=true,rounds=20", estimator)
    assert found[[0, 1, 0], [1, 2, 2]].tolist() == [1, 1, 0]


def test_bc3net_seldom_links_independent_genes_and_breaks_ties_by_mi():
    experiment = experiment_of(np.random.default_rng(0).normal(size=(100, 20)))
    found = scores_of(experiment, "bc3net:native=true")
    assert found.max() < 0.5
    ranking, mi = scores_of(experiment, "bc3net"), scores_of(experiment, "mi", "gaussian")
    ranks = stats.rankdata(off_diagonal(1000 * found + mi))
    assert (stats.rankdata(off_diagonal(ranking)) == ranks).all()


def test_bc3net_refuses_what_would_take_hours():
    with pytest.raises(NotApplicable, match="CPU-hours"):
        scores_of(oracle_experiment(), "bc3net:rounds=1000000000")


def test_linfoot_gives_the_correlation_of_gaussians():
    scores = scores_of(oracle_experiment(), "mi:normalise=linfoot", "gaussian")
    assert_matches(scores, np.abs(oracle_matrix("pearson")))


def test_michaels_divides_by_the_larger_entropy_and_needs_bins():
    four = np.arange(40) % 4
    experiment = experiment_of(np.column_stack([four, four, four // 2]))
    assert scores_of(experiment, "mi:normalise=michaels", "bins:n=4")[0] == pytest.approx(
        [0, 1, 0.5]
    )
    with pytest.raises(InputError, match="cannot use"):
        Combination.of("mi:normalise=michaels", "kde")


@pytest.mark.parametrize("name", ["mi", "aracne", "clr", "mrnet", "mrnetb", "c3net", "bc3net"])
def test_defaults_find_the_chains_of_an_autoregression(name):
    links = np.diag([0.5, -0.5, 0] * 3 + [0.5, -0.5], 1)
    values = np.random.default_rng(0).normal(size=(400, 12))
    for step in range(1, 400):
        values[step] += values[step - 1] @ (links + 0.7 * np.eye(12))
    scores, linked = (
        off_diagonal(scores_of(experiment_of(values), name)),
        off_diagonal(links + links.T) != 0,
    )
    wins = stats.mannwhitneyu(scores[linked], scores[~linked]).statistic
    assert wins / linked.sum() / (~linked).sum() >= 0.8
