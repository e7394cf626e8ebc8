import itertools
from dataclasses import replace

import numpy as np
import pytest

import mixalot as mx
from mixalot.core.style.groups import Pattern
from tests.core.style.oracles import written_out
from tests.styles import style_of, works_of


def pattern_of(y, fade=0.0):
    y = y - y.mean(axis=0)
    y *= np.sqrt((len(y) - 1) / (y**2).sum())
    return y, Pattern(y @ y.T, np.ones(len(y)), y.shape[1], 0.0, fade)


@pytest.mark.parametrize("share", [0.02, 0.5, 0.99])
def test_a_groups_factor_is_the_ratio_of_two_whole_gaussians(share):
    y, pattern = pattern_of(np.random.default_rng(0).normal(size=(5, 9)))
    members = np.array(list(itertools.product([0.0, 1], repeat=5)))

    def log_density(group):
        covariance = np.eye(5) + share * (np.outer(group, group) - np.diag(group))
        centring = np.eye(5) - 1 / 5
        covariance *= 4 / np.trace(centring @ covariance @ centring)
        return -sum(written_out(y, covariance, None)) / 2

    expected = [log_density(group) - log_density(0 * group) for group in members]
    assert pattern.log_factors(members, share) == pytest.approx(expected, abs=1e-9)


def test_what_sets_many_texts_apart_counts_for_less_than_what_sets_two_apart():
    rng, members = np.random.default_rng(0), np.arange(30) < np.c_[[2, 12]]
    y = rng.normal(size=(30, 400)) + 0.5 * members[1][:, None] * rng.normal(size=400)
    plain = pattern_of(y)[1]
    faded = replace(plain, fade=0.9)
    pair, many = faded.log_factors(1.0 * members, 0.05) / plain.log_factors(1.0 * members, 0.05)
    assert pair == pytest.approx(1)
    assert 0 < many < 0.5


def test_words_that_move_together_are_worth_fewer_axes_but_groups_cost_none():
    rng, halves = np.random.default_rng(0), np.eye(2).repeat(10, axis=1)
    noise = rng.normal(size=(20, 500))
    dependent = noise + rng.normal(size=(20, 3)) @ rng.normal(size=(3, 500)) / 2
    grouped = noise + halves.T @ rng.normal(size=(2, 500))
    plain, dependent, grouped = (
        pattern_of(y)[1].freedom(halves) for y in (noise, dependent, grouped)
    )
    assert dependent < plain / 3
    assert grouped > 0.8 * plain


def test_an_author_of_unlike_works_is_not_surely_parted_from_them():
    """Two of an author's works are a series, and nearer to each other than to the third."""
    style, rng = style_of(300, 0), np.random.default_rng(0)
    authors, series = np.arange(18) // 3, np.arange(18) // 3 * 2 + (np.arange(18) % 3 == 2)
    counts = works_of(style, authors, 20_000, rng) + works_of(style, series, 20_000, rng)
    together = mx.group(counts).together.to_numpy()
    assert np.mean(together[authors[:, None] == authors] > 0.5) > 0.95
    assert together[authors[:, None] != authors].max() < 0.5
