import math
import statistics

import numpy as np
import pandas as pd
import pytest
from scipy.sparse import csr_matrix
from sklearn.decomposition import PCA
from sklearn.metrics.pairwise import cosine_distances

import mixalot as mx
from tests.checks import AWKWARD, assert_presentable

pytestmark = pytest.mark.usefixtures("strict_floats")


def table(texts=6, words=4):
    return np.random.default_rng(0).integers(0, 30, (texts, words))


def test_delta_follows_its_definition():
    counts = pd.DataFrame(table(), columns=["a", "b", "c", "(other)"]).assign(unused=0)
    rates = [[n / sum(row) for n in row[:3]] for row in counts.to_numpy().tolist()]
    spreads = [statistics.stdev(column) for column in zip(*rates, strict=True)]
    expected = [
        [statistics.mean(abs(a[v] - b[v]) / spreads[v] for v in range(3)) for b in rates]
        for a in rates
    ]
    np.testing.assert_allclose(mx.distances(counts), expected)


@pytest.mark.parametrize("form", [np.array, csr_matrix])
def test_cosine_equals_scikit_learn(form):
    found = mx.distances(form(table()), metric="cosine")
    np.testing.assert_allclose(found, cosine_distances(table()), atol=1e-14)


@pytest.mark.parametrize("shape", [(9, 4), (4, 9)])
def test_components_equal_scikit_learn(shape):
    counts = table(*shape)
    rates = counts / counts.sum(axis=1, keepdims=True)
    peer = PCA(2)
    expected = peer.fit_transform((rates - rates.mean(axis=0)) / rates.std(axis=0, ddof=1))
    found = mx.principal_components(csr_matrix(counts))
    np.testing.assert_allclose(found.to_frame(), expected)
    np.testing.assert_allclose(found.loadings.T, peer.components_)
    np.testing.assert_allclose(found.explained, peer.explained_variance_ratio_)


@pytest.mark.parametrize("index", [[AWKWARD, "b"], pd.Index([(AWKWARD, AWKWARD), ("b", 1)])])
def test_components_are_presentable(index):
    counts = pd.DataFrame(table(2, 3), index, [AWKWARD, "a", "b"])
    assert_presentable(mx.principal_components(counts))


def test_richness_by_hand():
    found = mx.richness(csr_matrix([[3, 2, 1, 0], [0, 0, 1, 0]]))
    entropy = 1 / 2 + math.log2(3) / 3 + math.log2(6) / 6
    expected = [
        6,
        3,
        1 / 2,
        1 / 3,
        1e4 * (14 - 6) / 36,
        4 / 15,
        math.log(3, 6),
        3 / 6**0.5,
        entropy,
    ]
    assert found.loc[0].tolist() == pytest.approx(expected)
    assert found.columns[found.loc[1].isna()].tolist() == ["simpson_d", "herdan_c"]


@pytest.mark.parametrize(
    "view",
    [
        mx.distances,
        lambda counts: mx.distances(counts, metric="cosine"),
        lambda counts: mx.principal_components(counts).to_frame(),
        lambda counts: mx.richness(counts).iloc[:, 2:],
    ],
)
def test_an_empty_text_is_named_and_moves_nothing(view):
    with pytest.warns(UserWarning, match="No listed word occurs in 6"):
        found = view(np.vstack([table(), [0] * 4]))
    expected = view(table())
    assert found.loc[6].isna().all()
    np.testing.assert_allclose(found.loc[expected.index, expected.columns], expected)


def test_bad_input():
    with pytest.raises(ValueError, match="two texts"):
        mx.distances([[1, 2], [2, 4]])
    with pytest.raises(ValueError, match="every word"):
        mx.richness({"a": 1, "(other)": 9})
    with pytest.raises(mx.LimitError, match="distances between the texts"):
        mx.distances(np.ones((12_000, 1)))


@pytest.mark.parametrize("view", [mx.distances, mx.principal_components])
def test_a_scrap_of_a_last_unit_is_named(view):
    units = mx.count({"x": "a b c " * 30 + "a a b " * 30 + "c"}, size=60)
    with pytest.warns(UserWarning, match=r"\('x', 4\).*remainder='join'") as caught:
        view(units)
    assert caught[0].filename == __file__


def test_a_large_map_agrees_with_the_full_decomposition(monkeypatch):
    texts = np.random.default_rng(0).poisson(20, (60, 40))
    full = mx.principal_components(texts)
    monkeypatch.setattr("mixalot.text.describe.components._DENSE_SIDE", 10)
    iterated = mx.principal_components(texts)
    np.testing.assert_allclose(iterated.to_frame(), full.to_frame(), atol=1e-9)
    np.testing.assert_allclose(iterated.explained, full.explained)


def test_delta_is_the_same_across_blocks():
    texts = np.random.default_rng(0).poisson(200, (1100, 3))
    rates = texts / texts.sum(axis=1, keepdims=True)
    scores = rates / rates.std(axis=0, ddof=1)
    expected = np.abs(scores[:, None] - scores).mean(axis=2)
    np.testing.assert_allclose(mx.distances(texts), expected, atol=1e-12)


def test_richness_and_cosines_are_the_same_across_blocks(monkeypatch):
    texts = np.random.default_rng(0).poisson(2, (23, 30))
    whole = mx.richness(texts), mx.distances(texts, metric="cosine")
    monkeypatch.setattr("mixalot.text.describe.vocabulary._COUNTS_AT_ONCE", 100)
    monkeypatch.setattr("mixalot.text.describe.distance._ROWS_AT_ONCE", 5)
    assert mx.richness(texts).equals(whole[0])
    assert mx.distances(texts, metric="cosine").equals(whole[1])
