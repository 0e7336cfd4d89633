"""The kernels of `kinetic` against dense linear algebra and exhaustive enumeration."""

from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import multivariate_normal
from support import experiment_of

from grnbench.methods.mechanistic import _filter
from grnbench.methods.mechanistic._selection import LOG_BACKGROUND, SLOTS, select
from grnbench.methods.mechanistic._timeline import Timeline

seeds = given(st.integers(0, 2**32))
quick = settings(max_examples=10, deadline=None, derandomize=True)


def two_series(rng):
    """Give the filter's inputs, its informative rows, their differencing and their covariance."""
    keep, process, noise = rng.uniform(0.1, 0.9, (3, 12))
    keep[[0, 7]], process[[0, 7]] = 0, np.inf
    heard = np.isfinite(process)
    differencing = (np.eye(12) - np.diag(keep[1:], -1))[heard]
    covariance = differencing @ np.diag(noise) @ differencing.T + np.diag(process[heard])
    variances = _filter.innovation_variances(keep, process, noise)
    return (keep, noise, variances), heard, differencing, covariance


@quick
@seeds
def test_whitening_inverts_the_covariance_of_the_steps(seed):
    rng = np.random.default_rng(seed)
    model, heard, _, covariance = two_series(rng)
    columns, scale = rng.normal(size=(12, 3)), rng.random(12)
    white = _filter.whiten(columns, scale, *model)
    scaled = (columns * scale[:, None])[heard]
    assert white.T @ white == pytest.approx(scaled.T @ np.linalg.solve(covariance, scaled))
    assert np.log(model[2][heard]).sum() == pytest.approx(np.linalg.slogdet(covariance)[1])


@quick
@seeds
def test_measurement_errors_are_the_conditional_means(seed):
    rng = np.random.default_rng(seed)
    model, heard, differencing, covariance = two_series(rng)
    residuals = rng.normal(size=12)
    expected = model[1] * (differencing.T @ np.linalg.solve(covariance, residuals[heard]))
    assert _filter.measurement_errors(residuals, *model) == pytest.approx(expected)


@quick
@seeds
def test_regression_follows_the_normal_density_of_the_response(seed):
    rng = np.random.default_rng(seed)
    design, prior = rng.normal(size=(9, 3)), rng.uniform(0.5, 2, (2, 3))
    covariance = design * prior[1] @ design.T + np.eye(9)
    offsets = []
    for response in rng.normal(size=(2, 9)):
        both = np.column_stack([design, response])
        cost, (mean, _) = _filter.regress(both.T @ both, prior, np.zeros(3), np.ones(9))
        pull = np.linalg.solve(covariance, response - design @ prior[0])
        assert mean == pytest.approx(prior[0] + prior[1] * (design.T @ pull))
        offsets.append(cost + multivariate_normal.logpdf(response, design @ prior[0], covariance))
    assert offsets[0] == pytest.approx(offsets[1])


def test_noise_sizes_are_recovered():
    rng = np.random.default_rng(0)
    count = 4000
    keep, levels = np.full(count, 0.7), rng.uniform(0.2, 3, count)
    errors = rng.normal(size=count) * np.sqrt(np.exp(-3) * levels)
    residuals = errors - keep * np.roll(errors, 1) + rng.normal(size=count) * np.exp(-1.5)
    sizes, prior = np.array([-2.0, -2.0, 0.3]), np.array([[0.0] * 3, [10.0] * 3])
    _filter.sample_sizes(
        sizes,
        prior,
        prior[1] * np.array([[-1], [1]]),
        rng.normal(size=400) / 8,
        rng.exponential(size=400),
        residuals,
        keep,
        np.array([np.log(levels), np.zeros(count)]),
        np.ones(count),
    )
    assert sizes == pytest.approx([-3, -3, 1], abs=0.3)


def test_the_sampler_agrees_with_enumerating_every_model():
    rng = np.random.default_rng(1)
    design, background = rng.normal(size=(15, 9)) / 2, rng.normal(size=(15, 2))
    design[:, 2] += design[:, 0]
    design[:, 6] = design[:, 0] + design[:, 7] + background[:, 0] + rng.normal(size=15)
    prior = np.array([[1, 1, 1, 1, 0, 0, 0, 0, 0.5], [0.5] * 6 + [1, 9, 0.1]])
    odds = np.array([0.2, 0.2, 0.4, 0.4, 0.1, 0.1])

    expected, total = np.zeros(6), 0
    for choice in product([(), (0,), (1,)], [(), (2,), (3,)], [(), (4,), (5,)]):
        chosen = list(sum(choice, ()))
        used = [*chosen, 7, 8]
        own = design[:, used] * prior[1, used] @ design[:, used].T + np.eye(15)
        weight = odds[chosen].prod() * sum(
            multivariate_normal.pdf(
                design[:, 6],
                design[:, used] @ prior[0, used],
                own + size * background @ background.T,
            )
            for size in np.exp(np.linspace(*LOG_BACKGROUND, 35))
        )
        expected[chosen] += weight
        total += weight

    spectrum, axes = np.linalg.eigh(background.T @ background)
    loadings, start = (background @ axes).T @ design, np.zeros(0, dtype=np.intp)
    uniform = rng.random((20_000, SLOTS, 4))
    included = select(design, loadings, spectrum, prior, odds, 2, start, 1.0, uniform, 100)[0]
    assert 0.2 < expected.max() / total < 0.9
    assert included == pytest.approx(expected / total, abs=0.015)


def test_a_parabola_is_averaged_exactly_over_uneven_steps():
    time = np.array([0, 1, 1.5, 4, 5, 0, 2, 3, 7])
    series = np.array(list("aaaaabbbb"))
    timeline = Timeline.of(experiment_of(np.eye(9), time=time, series=series))
    averages = timeline.read(time[:, None] ** 2, np.array([-1 / 2, -1 / 12]))[timeline.follows, 0]
    exact = np.diff(time**3 / 3) / np.diff(time)
    assert averages == pytest.approx(np.delete(exact, 4))
