"""The quasi-evidence, against a multivariate normal density written out in full."""

import numpy as np
import pytest
from scipy.stats import multivariate_normal

from mixalot.core.scatter import Scatter
from mixalot.core.scatter_segments import ScatterScores


@pytest.fixture
def scatter():
    rng = np.random.default_rng(0)
    return Scatter.fit(rng.multinomial(rng.integers(300, 900, 9), rng.dirichlet([20] * 5, 9)))


def log_ratio(scores, start, stop, words):
    """The density of the units' means with a level of their own, over that at level zero."""
    scatter = scores.scatter
    tokens = scatter.tokens[start:stop]
    means = (scatter.residuals[start:stop] / tokens[:, None])[:, words].ravel()
    between_words = np.linalg.inv(scatter.whitening @ scatter.whitening)[np.ix_(words, words)]
    density = multivariate_normal(cov=np.kron(np.diag(1 / tokens), between_words))
    level = np.average(means.reshape(len(tokens), -1), axis=0, weights=tokens)
    return density.logpdf(means - np.tile(level, len(tokens))) - density.logpdf(means)


def test_scores_are_normal_likelihood_ratios(scatter):
    scores = ScatterScores(scatter, 5)
    (_, _, band), (_, _, mirror) = (next(s.bands([(0, 9)])) for s in (scores, scores.reversed()))
    for i, j in [(0, 9), (0, 1), (2, 7), (8, 9)]:
        assert band[j - 1, i] == pytest.approx(log_ratio(scores, i, j, np.arange(5)))
        assert mirror[8 - i, 9 - j] == pytest.approx(band[j - 1, i])


def test_scores_do_not_depend_on_the_bands():
    scores = ScatterScores(Scatter.fit(np.random.default_rng(0).poisson(9, (210, 6))), 6)
    _, _, whole = next(scores.bands([(0, 210)]))
    for a, b, band in scores.bands((a, a + 7) for a in range(0, 210, 7)):
        np.testing.assert_allclose(band, whole[a:b, :b], atol=1e-9)


def test_a_struck_word_is_integrated_out(scatter):
    scores = ScatterScores(scatter, 5)
    value, without = scores.gains(1, 4, 8)

    def scatter_of_units(words):
        return sum(log_ratio(scores, unit, unit + 1, words) for unit in range(9))

    def gain(words):
        left, right, whole = (log_ratio(scores, *part, words) for part in [(1, 4), (4, 8), (1, 8)])
        share = scatter_of_units(words) / scatter_of_units(np.arange(5))
        return left + right - whole + share * scores.log_by_number(2)[1]

    assert value == pytest.approx(gain(np.arange(5)))
    assert without == pytest.approx([gain(np.delete(np.arange(5), v)) for v in range(5)])


@pytest.mark.parametrize("contrast", [0, 0.3, 2])
def test_a_change_does_not_inflate_the_scatter(contrast):
    rng = np.random.default_rng(1)
    sources = rng.lognormal(0, contrast, (3, 50))
    sources = np.repeat(sources / sources.sum(axis=1, keepdims=True), 12, axis=0)
    counts = rng.multinomial(2000, [rng.dirichlet(500 * rates) for rates in sources])
    # A Dirichlet-multinomial unit of N tokens is worth N (1 + 500) / (N + 500) independent ones.
    assert Scatter.fit(counts).tokens.mean() == pytest.approx(2000 * 501 / 2500, rel=0.15)


def drifting(rng, units, words):
    """Counts whose words scatter, partly together."""
    logs = rng.normal(0, 0.2, (units, words)) + rng.normal(0, 0.2, (units, 1)) * rng.normal(
        size=words
    )
    return rng.multinomial(3000, np.exp(logs) / np.exp(logs).sum(axis=1, keepdims=True))


@pytest.mark.parametrize(("units", "words"), [(12, 60), (60, 12)])
def test_chance_is_the_mean_gain_of_a_cut_over_shuffled_units(units, words):
    rng = np.random.default_rng(0)
    scatter = Scatter.fit(drifting(rng, units, words))
    whitened, gains = scatter.residuals @ scatter.whitening, []
    for _ in range(2000):
        sides = np.split(rng.permutation(units), [units // 3])
        gains.append(sum((whitened[s].sum(0) ** 2).sum() / scatter.tokens[s].sum() for s in sides))
    assert np.mean(gains) == pytest.approx(scatter.chance, rel=0.03)


@pytest.mark.parametrize(("units", "words"), [(12, 60), (60, 12)])
def test_the_whitening_inverts_the_shrunk_covariance(units, words):
    scatter = Scatter.fit(drifting(np.random.default_rng(0), units, words))
    observed = (scatter.residuals.T / scatter.tokens) @ scatter.residuals / (units - 1)
    product = scatter.whitening @ (np.eye(words) + observed / 2 / scatter.votes.mean())
    product = product @ scatter.whitening
    assert product / product[0, 0] == pytest.approx(np.eye(words), abs=1e-9)
