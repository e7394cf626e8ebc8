"""Hands as points, and blends of two hands as the edges between them."""

from itertools import combinations

import numpy as np

from mixalot.core.arrays import Floats, Ints


def pairs_of(hands: int) -> Ints:
    """The first and the second hand of every pair."""
    return np.array(list(combinations(range(hands), 2))).T


def nearest_blend(centres: Floats, scores: Floats) -> Floats:
    """Find the shares, of two hands at most, that come nearest to each row of `scores`."""
    first, second = pairs_of(len(centres))
    edges = centres[first] - centres[second]
    lengths = (edges**2).sum(axis=1)
    along = scores @ edges.T - (centres[second] * edges).sum(axis=1)
    share = np.clip(along, 0, lengths) / np.where(lengths > 0, lengths, 1)
    to_second = (centres**2).sum(axis=1)[second] - 2 * scores @ centres[second].T
    best = (to_second - 2 * share * along + share**2 * lengths).argmin(axis=1)
    rows, shares = np.arange(len(scores)), np.zeros((len(scores), len(centres)))
    shares[rows, first[best]] = share[rows, best]
    shares[rows, second[best]] = 1 - share[rows, best]
    return shares


def towards_rivals(errors: Floats, hand: Ints, centres: Floats) -> Floats:
    """Average the squares of each row's errors along the lines from its hand to the others.

    Those are the errors that move a share, and works scatter most in the ways that hands differ.
    """
    lengths = ((centres[:, None] - centres) ** 2).sum(axis=2)[hand]
    reach = errors @ centres.T
    along = reach - reach[np.arange(len(hand)), hand, None]
    # Between hands that coincide any direction serves.
    anyhow = (errors**2).mean(axis=1, keepdims=True) * (hand[:, None] != np.arange(len(centres)))
    squares = np.divide(along**2, lengths, out=anyhow, where=lengths > 0)
    return np.asarray(squares.sum(axis=1) / (len(centres) - 1))
