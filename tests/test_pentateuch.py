"""The main numbers of the study of the Pentateuch."""

import numpy as np
import pentateuch as study
import pytest
from scipy.special import gammaln

import mixalot as mx


@pytest.fixture(scope="module", params=study.SOURCE_MAPS)
def source_map(request):
    return request.param


def left_out_score(counts):
    """Each row's log probability given the others, under a Dirichlet prior of one half."""
    prior = counts.sum(axis=0) - counts + 0.5
    tokens = gammaln(prior + counts) - gammaln(prior)
    return tokens.sum() - (gammaln((prior + counts).sum(axis=1)) - gammaln(prior.sum(axis=1))).sum()


def test_the_gain_of_p_equals_a_direct_computation(source_map):
    blocks = study.blocks_of(source_map)
    counts = blocks.loc[:, blocks.any()].to_numpy()
    is_p = blocks.index.get_level_values("source") == "P"
    expected = sum(left_out_score(counts[side]) for side in (is_p, ~is_p)) - left_out_score(counts)
    assert study.gains(blocks, [is_p]).item() == pytest.approx(expected, rel=1e-9)


def test_gains_and_their_nulls_within_books(source_map):
    scores = study.score_steps(source_map, strata="work")
    gains = {"friedman": [1542.4, 955.5, 18.5], "wikiversity": [1659.5, 869.3, -3.3]}
    np.testing.assert_allclose(scores["gain"], gains[source_map], atol=0.05)
    assert scores.loc["P", "gain"] > 2 * scores.loc["P", "null_max"]
    assert scores.loc["D", "null_mean"] > 0.8 * scores.loc["D", "gain"]
    assert scores.loc["J against E", "pvalue"] > 0.05


def test_false_partitions_of_esther_gain_more_than_j_against_e():
    gains = study.false_partitions()
    assert len(gains) == 2**9 - 1
    assert gains.max() == pytest.approx(39.6, abs=0.05)


def test_a_planted_half_of_the_priestly_contrast_is_caught_and_a_tenth_is_not():
    power = study.power_for_j_against_e("friedman", sizes=[0.1, 0.5], draws=60)
    assert power[0.1] < 0.3
    assert power[0.5] > 0.8


def test_a_chapter_goes_to_the_source_that_has_most_of_it(source_map):
    chief = study.chief_sources(source_map)
    assert chief[[("Genesis", 1), ("Genesis", 3), ("Deuteronomy", 12)]].tolist() == ["P", "J", "D"]


def test_two_hands_found_with_no_map_follow_p_more_than_the_books():
    agreement = study.beside_the_maps({2: mx.trace(mx.datasets.bible(study.BOOKS), unknown=2)})
    assert (agreement.idxmax(axis=1) == "P or not").all()
