import numpy as np
import pytest
from scipy import stats

from mixalot.core.style.scale import root_moments, scaled
from tests.styles import zipf

pytestmark = pytest.mark.usefixtures("strict_floats")


def mean_root(mean, spread):
    counts = stats.nbinom(1 / spread, 1 / (1 + mean * spread))
    with np.errstate(all="ignore"):
        x = np.arange(counts.isf(1e-14) + 5)
        return np.sqrt(x) @ counts.pmf(x)


@pytest.mark.parametrize("mean", [1e-6, 1e-4, 0.03, 0.7, 1, 4.4, 90, 21_000, 40_000])
@pytest.mark.parametrize("spread", [1e-5, 0.002, 0.11, 1.3])
def test_root_moments_equal_a_sum_over_the_counts(mean, spread):
    root, slope = root_moments(np.array([mean]), np.array([spread]))
    above, below = (mean_root(mean * np.exp(step), spread) for step in (0.005, -0.005))
    assert root[0] == pytest.approx(mean_root(mean, spread), rel=1e-3)
    assert slope[0] == pytest.approx((above - below) / 0.01, rel=2e-3)


@pytest.mark.parametrize("tokens", [50, 1000, 100_000])
def test_texts_that_vary_as_expected_are_centred_at_every_length(tokens):
    rng, rates, spread = np.random.default_rng(0), zipf(200), 0.4
    counts = rng.poisson(tokens * rates * rng.gamma(1 / spread, spread, (1000, 200)))
    y = scaled(counts.astype(float), rates, np.full(200, spread))
    assert abs((y / y.std(axis=0)).mean()) < 0.03


@pytest.mark.parametrize("tokens", [5000, 100_000])
def test_sampling_and_small_moves_have_the_stated_size(tokens):
    rng, rates, spreads = np.random.default_rng(0), zipf(40), np.full(40, 1e-6)
    y = scaled(rng.multinomial(tokens, rates, 4000).astype(float), rates, spreads)
    assert (y.var(axis=0) * tokens / (1 - rates)).mean() == pytest.approx(1, abs=0.06)
    change = np.resize([1.0, -1.0], 40) * 3 / np.sqrt(tokens)
    change -= rates @ change
    shifted = rng.multinomial(tokens, rates * (1 + change), 4000).astype(float)
    gaps, expected = scaled(shifted, rates, spreads).mean(axis=0), np.sqrt(rates) * change
    assert gaps @ expected / (expected @ expected) == pytest.approx(1, abs=0.04)


def test_a_twentyfold_burst_lies_no_further_out_than_a_fourfold_one():
    rates = zipf(100)
    counts = np.tile(np.rint(100_000 * rates), (3, 1))
    counts[:, 90] *= [1.1, 4, 20]
    deviations = scaled(counts, rates, np.full(100, 1e-6))[:, 90] * np.sqrt(counts.sum(axis=1))
    assert 0 < deviations[0] < deviations[1]
    assert deviations[2] == pytest.approx(deviations[1], rel=0.2)


def test_a_row_is_placed_alike_in_any_company():
    rates = zipf(3000)
    counts = np.random.default_rng(0).multinomial(10 ** np.arange(13), rates).astype(float)
    alone = [scaled(row[None], rates, rates**0.1)[0] for row in counts]
    assert np.array_equal(scaled(counts, rates, rates**0.1), alone)
