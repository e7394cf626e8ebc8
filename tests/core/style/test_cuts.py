import itertools

import numpy as np
import pytest
from scipy import stats
from scipy.special import logsumexp, softmax

from mixalot.core.style.cuts import CutScores, log_evidence_by_number, number_prior, proposals
from mixalot.core.style.learning import sequence_of
from mixalot.core.sums.changepoints import Changepoints
from tests.styles import style_of, units_of

UNITS, MOST = 14, 4


def set_up(writers, contrast, seed, min_length=1):
    counts = units_of(style_of(80, 0), writers, 1000, np.random.default_rng(seed), contrast)
    counted = np.ones(len(counts), bool)
    scores = CutScores(sequence_of(None, counts), counted)
    return scores, Changepoints(scores, counted, MOST, min_length, lambda steps: steps)


def placements(segments, min_length):
    cuts = itertools.combinations(range(1, UNITS), segments - 1)
    lengths = [np.diff([0, *inner, UNITS]) for inner in cuts]
    return np.array([np.arange(segments).repeat(n) for n in lengths if n.min() >= min_length])


def priors(claims):
    """Sources deal out the spare units by a Dirichlet-multinomial, and steps fall anywhere."""
    lengths = np.array([np.bincount(claim) for claim in claims])
    spare = lengths - lengths.min()
    sources = stats.dirichlet_multinomial.logpmf(spare, [3] * spare.shape[1], spare.sum(axis=1))
    return np.array([sources, np.full(len(claims), -np.log(len(claims)))])


@pytest.mark.parametrize("most", [1, 2, 3, 6, 48])
def test_the_prior_on_the_number_adds_up_to_one_with_half_on_one_source(most):
    assert number_prior(most).sum() == pytest.approx(1)
    assert number_prior(most)[0] == (0.5 if most > 1 else 1)


@pytest.mark.parametrize("min_length", [1, 2])
@pytest.mark.parametrize("contrast", [0, 0.15, 1])
@pytest.mark.parametrize("lengths", [[5, 9], [4, 6, 4]], ids=str)
def test_the_sampled_evidence_is_near_the_sum_over_every_placement(lengths, contrast, min_length):
    scores, sums = set_up(np.arange(len(lengths)).repeat(lengths), contrast, 0, min_length)
    found, means = scores.sequence, []
    for g in range(1, MOST + 1):
        claims = placements(g, min_length)
        # Each segment has a hand of its own, or two hands take turns.
        logs = [
            found.log_evidence(z, found.fresh(g)) + priors(claims) for z in (claims, claims % 2)
        ]
        means.append(logsumexp(logs, axis=(0, 2), b=0.5))
    (hands, steps), prior = np.transpose(means), number_prior(MOST)
    expected = softmax(np.r_[logsumexp(steps, b=prior), hands[1:]] + np.log(prior))
    sampled = softmax(log_evidence_by_number(scores, sums) + np.log(prior))
    assert sampled == pytest.approx(expected, abs=0.08)


@pytest.mark.parametrize("min_length", [1, 3])
def test_every_proposal_is_a_placement_and_their_weights_average(min_length):
    for g, (claims, logs) in enumerate(proposals(*set_up([0] * UNITS, 0, 0, min_length)), 1):
        segments = (np.diff(claims, prepend=0) != 0).cumsum(axis=1)
        assert set(map(tuple, segments)) <= set(map(tuple, placements(g, min_length)))
        assert np.exp(logs[1]).sum() == pytest.approx(1)


def test_the_sum_over_cuts_adds_up_the_scores_of_every_placement():
    scores, sums = set_up(np.arange(UNITS) // 7, 0.2, 0)
    for g in range(1, MOST + 1):
        edges = [[0, *cuts, UNITS] for cuts in itertools.combinations(range(1, UNITS), g - 1)]
        expected = logsumexp(scores.total(np.array(edges)), b=1 / len(edges))
        assert sums.log_weights[g - 1] == pytest.approx(expected)
