import numpy as np
import pandas as pd
import pytest
from scipy.cluster.hierarchy import cophenet, linkage
from scipy.spatial.distance import pdist, squareform
from scipy.stats import zscore

import mixalot as mx
from tests.checks import AWKWARD, assert_presentable

pytestmark = pytest.mark.usefixtures("strict_floats")


@pytest.fixture(scope="module")
def plays():
    return mx.datasets.plays().loc[["Marlowe", "Middleton", "Jonson"]]


def test_cosine_delta_is_the_angle_between_standard_scores():
    counts = np.random.default_rng(0).integers(1, 30, (6, 5))
    scores = zscore(counts / counts.sum(axis=1, keepdims=True))
    found = mx.distances(counts, metric="cosine-delta")
    np.testing.assert_allclose(found, squareform(pdist(scores, "cosine")))
    assert mx.distances([[1, 3], [2, 2], [3, 1]], metric="cosine-delta")[1].tolist() == [1, 0, 1]


@pytest.mark.parametrize("method", ["average", "complete", "single", "ward"])
def test_branches_join_each_pair_at_its_cophenetic_distance(method):
    pairs = pdist(np.random.default_rng(0).random((9, 3)))
    joined = np.zeros((9, 9))
    for row in mx.dendrogram(squareform(pairs), method=method).to_frame()[::-1].itertuples():
        joined[np.ix_(row.texts, row.texts)] = row.distance
    np.testing.assert_allclose(joined[np.triu_indices(9, 1)], cophenet(linkage(pairs, method)))


def test_factors_join_from_the_highest_down(plays):
    factors = mx.compare(plays)
    tree = mx.dendrogram(factors)
    branches = tree.to_frame()
    assert branches["similarity"].is_monotonic_decreasing
    assert branches["similarity"][0] == pytest.approx(np.triu(factors, 1).max())
    assert_presentable(tree)


@pytest.mark.parametrize("metric", ["delta", mx.compare])
@pytest.mark.parametrize("agreement", [0.5, 1])
def test_a_consensus_keeps_the_branches_of_most_trees(plays, metric, agreement):
    sizes, ranked = [20, 60, 120, 200], plays.sum().sort_values(ascending=False, kind="stable")
    measure = metric if callable(metric) else mx.distances
    trees = [mx.dendrogram(measure(plays[ranked.index[:size]])).to_frame() for size in sizes]
    shares = pd.concat(trees)["texts"].value_counts() / 4
    tree = mx.consensus_tree(plays, sizes=sizes, metric=metric, agreement=agreement)
    expected = shares[(shares > 0.5) & (shares >= agreement)].to_dict()
    assert dict(tree.to_frame()[["texts", "support"]].to_numpy()) == expected
    assert 1 < len(expected) < len(plays) - 1
    assert_presentable(tree)


def test_the_picture_keeps_each_branch_together(plays):
    for tree in (mx.consensus_tree(plays), mx.dendrogram(mx.distances(plays))):
        order = [tick.get_text() for tick in tree.plot().get_yticklabels()]
        for texts in tree.to_frame()["texts"]:
            assert np.ptp([order.index(" ".join(text)) for text in texts]) == len(texts) - 1


def test_an_empty_text_is_named_and_left_out():
    texts = pd.DataFrame([[9, 2, 4], [0, 0, 0], [1, 8, 3], [8, 2, 3]], [AWKWARD, "none", "c", "d"])
    with pytest.warns(UserWarning, match="'none'"):
        trees = mx.dendrogram(mx.distances(texts)), mx.consensus_tree(texts)
    for tree in trees:
        assert tree.to_frame()["texts"].tolist() == [(AWKWARD, "d"), (AWKWARD, "c", "d")]
        assert_presentable(tree)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda x: mx.dendrogram(x), "must be symmetric"),
        (lambda x: mx.dendrogram([[0, 1], [2, 0]]), "must be symmetric"),
        (lambda x: mx.dendrogram([[0]]), "two texts or more"),
        (lambda x: mx.dendrogram([[3, -1], [-1, 3]], method="ward"), "needs distances"),
        (lambda x: mx.consensus_tree(x, agreement=0.3), "0.5 or more"),
        (lambda x: mx.consensus_tree(x, metric="eder"), "cosine-delta"),
    ],
)
def test_bad_input(plays, call, message):
    with pytest.raises(ValueError, match=message):
        call(plays)
