"""The sums over cuts, against a list of every placement."""

import itertools
import math
from dataclasses import dataclass

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from scipy.special import logsumexp
from scipy.stats import chisquare

from mixalot.core.sums import changepoints
from mixalot.core.sums.changepoints import Changepoints


@dataclass
class Listed:
    """Any scores at all: segment (i, j) has matrix[i, j]."""

    matrix: np.ndarray
    shared = 0.0

    def log_by_number(self, most):
        return np.zeros(most)

    def bands(self, spans):
        return ((a, b, self.matrix[:b, a + 1 : b + 1].T.copy()) for a, b in spans)

    def reversed(self):
        return Listed(self.matrix[::-1, ::-1].T)


def listing(matrix, counted, segments, min_length):
    """Every allowed placement, and the log of its prior probability times its evidence."""
    n, ranks = len(counted), [sum(counted[:j]) for j in range(len(counted) + 1)]
    cuts, priors, logs = [], [], []
    for inner in itertools.combinations(range(1, n), segments - 1):
        pairs = list(itertools.pairwise((0, *inner, n)))
        if all(ranks[j] - ranks[i] >= min_length for i, j in pairs):
            cuts.append(inner)
            priors.append(1 / math.prod(ranks.count(ranks[j]) for j in inner))
            logs.append(sum(matrix[pair] for pair in pairs))
    return cuts, np.log(np.array(priors) / sum(priors)) + logs


@pytest.mark.parametrize("kept", [0, 2000], ids=["streamed", "kept"])
@given(
    counted=st.lists(st.sampled_from([True, True, False]), min_size=1, max_size=9),
    min_length=st.integers(1, 3),
    most=st.integers(1, 5),
    spread=st.sampled_from([1, 30, 3000]),
    seed=st.integers(0, 10**6),
)
def test_every_answer_equals_the_listing(kept, counted, min_length, most, spread, seed):
    most = min(most, sum(counted) // min_length)
    assume(most)
    rng, n = np.random.default_rng(seed), len(counted)
    ranks = np.append(0, np.cumsum(counted))  # Units that are not counted change no score.
    matrix = rng.normal(0, spread, (n + 1, n + 1))[np.ix_(ranks, ranks)]
    with pytest.MonkeyPatch.context() as patch, np.errstate(all="raise"):
        patch.setattr(changepoints, "_KEPT_UNITS", kept)
        sums = Changepoints(Listed(matrix), np.array(counted), most, min_length)
        for g, weights in enumerate(np.eye(most), start=1):
            first, last = sorted(rng.integers(1, max(n, 2), 2))
            within = sums.any_cut(first, last, weights) if n > 1 else 0
            each, best = sums.cut_probabilities(weights), tuple(sums.best(g)[1:-1])
            drawn = tuple(np.flatnonzero(sums.draw(np.array([g]), rng)) + 1)
            with np.errstate(under="ignore"):
                cuts, logs = listing(matrix, counted, g, min_length)
                chances = np.exp(logs - logsumexp(logs))
                assert sums.log_weights[g - 1] == pytest.approx(logsumexp(logs), abs=1e-9)
                marginals = [chances @ [j in c for c in cuts] for j in range(1, n)]
                np.testing.assert_allclose(each, marginals, rtol=1e-9, atol=1e-300)
                hits = [any(first <= j <= last for j in c) for c in cuts]
                assert within == pytest.approx(chances @ hits, rel=1e-9, abs=1e-300)
            scores = [sum(matrix[p] for p in itertools.pairwise((0, *c, n))) for c in cuts]
            assert scores[cuts.index(best)] == pytest.approx(max(scores))
            assert chances[cuts.index(drawn)] > 0


@pytest.mark.parametrize("kept", [0, 2000], ids=["streamed", "kept"])
def test_sums_carry_across_bands(kept, monkeypatch):
    monkeypatch.setattr(changepoints, "_KEPT_UNITS", kept)
    matrix = np.random.default_rng(0).normal(0, 2, (111, 111))
    sums, three = Changepoints(Listed(matrix), np.ones(110, bool), 3, 2), np.array([0, 0, 1])
    cuts, logs = listing(matrix, [True] * 110, 3, 2)
    chances, cuts = np.exp(logs - logsumexp(logs)), np.array(cuts)
    marginals = np.bincount(cuts.ravel(), np.repeat(chances, 2), 110)[1:]
    np.testing.assert_allclose(sums.cut_probabilities(three), marginals, atol=1e-12)
    inside = ((cuts >= 60) & (cuts <= 99)).any(axis=1)
    assert sums.any_cut(60, 99, three) == pytest.approx(chances @ inside)
    assert list(sums.best(3)[1:-1]) == list(cuts[logs.argmax()])


def test_draws_follow_the_joint_posterior():
    rng = np.random.default_rng(0)
    matrix = rng.normal(0, 0.5, (8, 8))
    cuts, logs = listing(matrix, [True] * 7, 4, 1)
    draws = Changepoints(Listed(matrix), np.ones(7, bool), 4).draw(np.full(20_000, 4), rng)
    seen = [draws[:, np.array(c) - 1].all(axis=1).sum() for c in cuts]
    assert chisquare(seen, 20_000 * np.exp(logs - logsumexp(logs))).pvalue > 0.001
