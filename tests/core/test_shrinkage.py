import numpy as np
import pytest

from mixalot.core.shrinkage import excess_variances, shrunk_means, whitened_axes

WORDS = 2000


def test_variances_come_nearer_the_truth_than_the_plain_estimates():
    rng = np.random.default_rng(0)
    true = 20 * np.exp(rng.normal(size=WORDS))
    observed = (1 + true) * rng.chisquare(3, WORDS) / 3
    found = excess_variances(observed, 1.0, np.full(WORDS, 3.0), np.ones(WORDS), 1.0)
    assert found.mean() == pytest.approx(true.mean(), rel=0.15)  # From a guess 20 times too low.
    assert ((found - true) ** 2).mean() < 0.7 * ((observed - 1 - true) ** 2).mean()


def test_a_large_contrast_survives_and_noise_does_not():
    means = np.random.default_rng(0).normal(size=(2, WORDS))
    means[:, 0] = 15, -15
    found = shrunk_means(means, np.ones_like(means), np.ones(WORDS), 2.0)
    assert found[0, 0] > 14
    assert np.std(found[0, 1:] - found[1, 1:]) < 0.2
    assert found.sum(axis=0) == pytest.approx(means.sum(axis=0))


def test_the_form_for_few_rows_equals_the_form_for_many():
    rng = np.random.default_rng(0)
    contrasts, residuals = rng.normal(size=(2, 12)), rng.normal(size=(5, 12)) + np.c_[:5]
    padded = np.vstack([residuals, np.zeros((10, 12))])
    assert whitened_axes(contrasts, residuals, 5) == pytest.approx(
        whitened_axes(contrasts, padded, 5)
    )


def test_with_many_rows_the_axis_is_fishers():
    covariance = np.array([[1, 0.8, 0], [0.8, 1, 0], [0, 0, 1]])
    residuals = np.random.default_rng(0).multivariate_normal(np.zeros(3), covariance, 50_000)
    (axis,) = whitened_axes(np.array([[1.0, 0, 0]]), residuals, 50_000)
    assert axis / axis[0] == pytest.approx([1, -0.8, 0], abs=0.02)
    assert axis @ covariance @ axis == pytest.approx(1, abs=0.03)
