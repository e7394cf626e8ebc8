import numpy as np
import pytest
from scipy import stats
from scipy.special import logsumexp

from mixalot.core.style.amounts import below, log_likelihood, log_masses, own_scales, tempering
from mixalot.core.style.constants import SUITED


def test_amounts_have_students_prior():
    prior, x = stats.t(2, 0.4, np.exp(-0.7)), np.linspace(-30, 30, 61)
    assert below(x, 0.4, -0.7) == pytest.approx(prior.cdf(x))
    expected = np.diff(prior.cdf([-np.inf, -2, 0.5, 3, np.inf]))
    assert np.exp(log_masses(np.array([-4.0, 0, 1, 5]), 0.4, -0.7)) == pytest.approx(expected)


@pytest.mark.parametrize(("freedom", "power"), [(60, 1), (200, 0.3), (3000, 0.5)])
@pytest.mark.parametrize("log_spread", [-1.5, 0])
def test_the_integral_over_the_scale_is_near_quadrature(freedom, power, log_spread):
    squares, log_det = freedom * np.array([0.2, 0.6, 1, 1.3, 3, 40]), np.arange(6.0)
    x = np.linspace(-8, 8, 16_001)[:, None]
    terms = -power / 2 * (log_det + freedom * x + squares / np.exp(x))
    expected = logsumexp(terms + stats.t.logpdf(x, 2, scale=np.exp(log_spread)), axis=0)
    known = SUITED._replace(scale_spread=log_spread)
    found = log_likelihood(squares, log_det, freedom, power, 1e-6, known)
    # The two differ by a term that all claims share. Few words and a narrow prior are the worst.
    assert np.ptp(found - expected) < (0.7 if log_spread < 0 and freedom < 1000 else 0.1)


def test_texts_closer_than_sampling_allows_earn_a_bounded_likelihood():
    found = log_likelihood(np.array([0, 1e-9, 10]), np.zeros(3), 100, 1, 0.5, SUITED)
    assert found[0] - found[1:] == pytest.approx([0, 10], abs=1e-6)


def test_tempering_undoes_the_variance_that_dependence_adds():
    rng, sizes = np.random.default_rng(0), np.array([100, 200])
    signal, unsampled, dependence = np.array([1.0, 0.3]), np.array([0.9, 0.4]), 0.01
    a, f = signal.repeat(sizes), unsampled.repeat(sizes)
    signs = rng.choice([-1, 1], 300) * np.sqrt(f)
    covariance = np.outer(signs, signs) * np.sqrt(dependence)
    np.fill_diagonal(covariance, 1)
    z = rng.standard_normal((20_000, 300))
    inflation = ((z @ np.linalg.cholesky(covariance).T) ** 2 @ a).var() / (z**2 @ a).var()
    assert 1 / tempering(sizes, signal, unsampled, np.log(dependence)) == pytest.approx(
        inflation, rel=0.06
    )


def test_own_scales_follow_the_texts_as_far_as_they_are_measured():
    squares = np.array([0.5, 2.0, 1.0])
    assert own_scales(squares, 1e9, SUITED) == pytest.approx(squares, rel=1e-3)
    assert own_scales(squares, 1e-3, SUITED) == pytest.approx(1, abs=1e-3)
    assert np.isfinite(own_scales(np.array([0.0, 1]), 50, SUITED)).all()
