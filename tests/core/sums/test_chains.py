"""The prior on claims and the chains, against a list of every claim."""

import itertools
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import logsumexp

from mixalot.core.sums.chains import Chains, TurnPrior

CASTS = [(2, 0, 1), (0, 2, 1), (0, 3, 1), (1, 1, 0.1), (2, 1, 0.1), (3, 1, 0.4), (2, 2, 1)]


def every_claim(units, hands):
    return np.array(list(itertools.product(range(hands), repeat=units)))


def switching_prior(claim, hands):
    """Integrate the rate out as a Pólya urn does, one gap at a time."""
    chance, switches = Fraction(1, hands), 0
    for gap, (before, after) in enumerate(itertools.pairwise(claim)):
        switch = (switches + Fraction(1, 2)) / (gap + 2)
        chance *= 1 - switch if before == after else switch / (hands - 1)
        switches += before != after
    return float(chance)


@pytest.mark.parametrize("seam", [False, True])
@pytest.mark.parametrize("cast", CASTS, ids=str)
def test_the_prior_adds_up_to_one_with_half_on_one_hand(cast, seam, strict_floats):
    prior = TurnPrior(*cast, seam)
    for units in (1, 2, 3, 6):
        claims = every_claim(units, prior.hands)
        chances, switches = np.exp(prior.log_probability(claims)), (np.diff(claims) != 0).sum(1)
        assert chances.sum() == pytest.approx(1)
        assert chances[switches == 0].sum() == pytest.approx(0.5 if units > 1 else 1)
        assert chances[switches > 1].any() == (units > 2 and not seam)


@pytest.mark.parametrize("hands", [2, 3])
def test_turns_are_those_of_an_urn_given_that_there_is_a_switch(hands):
    claims = every_claim(6, hands)
    claims = claims[np.ptp(claims, axis=1) > 0]
    expected = np.array([switching_prior(claim.tolist(), hands) for claim in claims])
    found = np.exp(TurnPrior(hands, 0).log_probability(claims))
    assert found == pytest.approx(expected / expected.sum() / 2)


def enumerated(logs, rate):
    """The log posterior of every claim in one chain, from its matrix of moves."""
    (units, hands), present = logs.shape, np.isfinite(logs[0]).sum()
    moves = np.where(np.eye(hands), 1 - rate, rate / (present - 1))
    claims = every_claim(units, hands)
    joint = logs[range(units), claims].sum(1) + np.log(moves[claims[:, :-1], claims[:, 1:]]).sum(1)
    return joint - logsumexp(joint)


@given(
    units=st.integers(1, 6),
    hands=st.integers(2, 4),
    scale=st.sampled_from([0.1, 3, 2000]),
    seed=st.integers(0, 10**6),
)
def test_chains_equal_enumeration(units, hands, scale, seed):
    logs = scale * np.random.default_rng(seed).normal(size=(units, 3, hands))
    logs[:, 0, 2:] = -np.inf  # The first chain has two hands.
    rates, claims = np.array([0.3, 1e-4, 0.9]), every_claim(units, hands)
    with np.errstate(all="raise"):
        chains = Chains(logs, rates)
        (writers, switches), found = chains.smoothed, chains.log_probability(claims)
    for i, rate in enumerate(rates):
        expected = enumerated(logs[:, i], rate)
        np.testing.assert_allclose(found[:, i], expected, atol=1e-9)
        chances = np.exp(expected)
        assert writers[:, i] == pytest.approx(np.tensordot(chances, np.eye(hands)[claims], 1))
        assert switches[:, i] == pytest.approx(chances @ (np.diff(claims) != 0), abs=1e-10)


def test_draws_follow_the_posterior_of_their_chain():
    rng, rates = np.random.default_rng(0), np.array([0.2, 0.8])
    logs = rng.normal(size=(4, 2, 3))
    logs[:, 1, 0] = -np.inf
    drawn = Chains(logs, rates).draw(np.tile([0, 1], 40_000), rng)
    for i, rate in enumerate(rates):
        seen = np.bincount(drawn[i::2] @ [27, 9, 3, 1], minlength=81) / 40_000
        assert seen == pytest.approx(np.exp(enumerated(logs[:, i], rate)), abs=0.007)
    assert drawn[1::2].all()
