from dataclasses import replace

import numpy as np
import pytest

from mixalot.core.style.terms import Classes
from tests.styles import correlations, style_of


@pytest.mark.parametrize("factors", [0, 1, 2])
def test_whitening_removes_the_correlations_and_its_inverse_adds_them(factors):
    style = style_of(factors=factors)
    whiten, colour = (style.whitened(np.eye(12), power) for power in (-0.5, 0.5))
    assert whiten.T @ correlations(style.loadings) @ whiten == pytest.approx(np.eye(12))
    assert colour.T @ colour == pytest.approx(correlations(style.loadings))
    assert whiten @ colour == pytest.approx(np.eye(12))
    assert np.abs(whiten).argmax(axis=0).tolist() == list(range(12))


def test_whitening_takes_more_factors_than_words():
    loadings = np.random.default_rng(0).uniform(-0.2, 0.2, (3, 20))
    whiten = replace(style_of(3), loadings=loadings).whitened(np.eye(3))
    assert whiten.T @ correlations(loadings) @ whiten == pytest.approx(np.eye(3))


def test_fewer_words_vary_by_the_same_factors_in_the_same_text():
    style, words = style_of(), np.array([7, 1, 4])
    fewer, share = style.restricted(words), style.rates[words].sum()

    def relative(style, tokens):
        return np.array([style.author, style.work, style.noise(tokens)]) / style.rates

    assert fewer.rates.sum() == pytest.approx(1)
    assert relative(fewer, 5000 * share) == pytest.approx(relative(style, 5000)[:, words])
    expected = correlations(style.loadings)[np.ix_(words, words)]
    assert correlations(fewer.loadings) == pytest.approx(expected)


def test_drift_fades_with_length_but_more_slowly_than_sampling():
    short, long = style_of().drift_over(np.array([1000, 100_000]))
    assert (short / 100 < long).all()
    assert (long < short).all()


def test_classes_gather_the_axes_that_agree_on_every_key():
    keys = np.array([0.1, -0.2, 0.3, 2.0, -3]), np.array([1.0, 1.2, -1, 1, 1])
    classes = Classes.of(np.array([1, 0.5, 1, 1, 1]), *keys)
    assert [axes.tolist() for axes in classes.members] == [[4], [2], [0, 1], [3]]
    assert classes.mean(np.array([3.0, 6, 1, 2, 7])).tolist() == [7, 1, 4, 2]
