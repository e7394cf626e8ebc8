import numpy as np
import pytest
from scipy.spatial.distance import cosine

from mixalot.authorship.distances import CosineDistance, Distances, WordDistance, runs

RATES = 1 / np.arange(1, 41) / (1 / np.arange(1, 41)).sum()


def test_a_run_is_the_fewest_rows_that_reach_the_length():
    rows = np.array([[1, 0], [2, 1], [0, 2], [1, 0]])
    sums, lengths = runs(rows, rows.sum(axis=1), 3)
    assert sums.tolist() == [[3, 1], [2, 1], [1, 2]]
    assert lengths.tolist() == [4, 3, 3]
    assert runs(rows, rows.sum(axis=1), 100)[0].tolist() == [[4, 3]]


@pytest.mark.parametrize("tokens", [10, 100, 10_000])
def test_sampling_alone_gives_a_distance_of_one_at_any_length(tokens):
    rng = np.random.default_rng(0)
    distance = WordDistance.fit(rng.multinomial(100_000, RATES, size=20))
    texts = rng.poisson(tokens * RATES, size=(3000, 40))
    assert distance(texts, np.full(3000, tokens)).values.mean() == pytest.approx(1, abs=0.03)


def test_a_deviation_that_the_author_makes_too_counts_for_less():
    swing = np.array([1, 1, -1, -1, 0, 0])
    distance = WordDistance.fit(200 + np.outer([-60, -30, 0, 30, 60], swing))
    usual, unusual, steady = (
        distance(200 + 40 * np.array([shift]), np.array([1200])).values[0]
        for shift in (swing, [1, -1, 1, -1, 0, 0], [0, 0, 0, 0, 2, -2])
    )
    assert usual < 0.5 * unusual
    assert unusual < steady


def test_shortening_matches_real_samples_of_the_text():
    rng = np.random.default_rng(0)
    distance = WordDistance.fit(rng.multinomial(10**6, RATES, size=20))
    text = rng.multinomial(20_000, rng.dirichlet(2000 * RATES))
    mean, variance = distance(text[None], np.array([20_000])).shortened(2000, growth=1)
    parts = rng.multivariate_hypergeometric(text, 2000, size=2000)
    logs = np.log(distance(parts, np.full(2000, 2000)).values)
    assert mean[0] == pytest.approx(logs.mean(), abs=0.05)
    assert variance[0] == pytest.approx(logs.var(), rel=0.15)


def test_a_passage_at_its_own_length_is_unchanged():
    mean, variance = Distances(np.array([2.0]), np.array([50]), np.array([9.0])).shortened(50, 0.5)
    assert (mean[0], variance[0]) == (np.log(2), 0)


def test_the_cosine_distance_is_scipys():
    vectors = np.random.default_rng(0).normal(size=(5, 4))
    found = CosineDistance.fit(vectors[1:])(vectors[:1], np.array([1]))
    assert found.values[0] == pytest.approx(cosine(vectors[0], vectors[1:].mean(axis=0)))
