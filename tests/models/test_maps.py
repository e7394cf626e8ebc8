import itertools
import math
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import mixalot as mx
from mixalot.core.limits import LimitError
from mixalot.core.urn import relabelings
from tests.checks import AWKWARD, assert_log_matches

BLOCKS = pd.DataFrame(
    [[9, 1, 2], [1, 7, 0], [6, 2, 2], [2, 8, 1], [3, 3, 9], [0, 4, 5]],
    index=pd.MultiIndex.from_product([["x", "y"], [1, 2, 3]], names=["work", "unit"]),
)
LABELS = list("ABABCC")
rows = st.lists(st.integers(0, 5), min_size=3, max_size=3).filter(any)


def predicted(counts, labels, alpha=Fraction(1, 2)):
    """Predict each block token by token, from the other blocks with its label."""
    counts, labels = np.asarray(counts), np.asarray(labels)
    counts = counts[:, counts.any(axis=0)]
    p = Fraction(1)
    for block, label in zip(counts, labels, strict=True):
        seen = (counts[labels == label].sum(axis=0) - block).tolist()
        for word in np.repeat(np.arange(len(block)), block):
            p *= (alpha + seen[word]) / (alpha * len(block) + sum(seen))
            seen[word] += 1
    return p


@given(
    labelled=st.lists(st.tuples(rows, st.sampled_from("JEP")), min_size=2, max_size=7),
    alpha=st.sampled_from([Fraction(1, 2), Fraction(1, 30), Fraction(25)]),
)
def test_the_gain_equals_prediction_token_by_token(labelled, alpha):
    counts, labels = zip(*labelled, strict=True)
    expected = predicted(counts, labels, alpha) / predicted(counts, [0] * len(labels), alpha)
    row = mx.score_maps(counts, labels, alpha=alpha, exact=True, n_relabelings=0).iloc[0]
    assert row["exact_ratio"] == expected
    assert_log_matches(row["gain"], expected)
    assert row["n_sources"] == len(set(labels))
    assert np.isnan(row["pvalue"])


@pytest.mark.parametrize(
    ("options", "strata", "base"),
    [
        ({}, "000000", "000000"),
        ({"strata": "work"}, "000111", "000000"),
        ({"baseline": "coarse"}, "000011", "000011"),
        ({"baseline": {"fine": "coarse"}, "strata": list("aabbbb")}, "001122", "000011"),
    ],
)
def test_the_null_matches_an_enumeration_of_relabelings(options, strata, base):
    allowed = sorted(zip(strata, LABELS, strict=True))
    null = np.array(
        [
            math.log(predicted(BLOCKS, labels) / predicted(BLOCKS, list(base)))
            for labels in set(itertools.permutations(LABELS))
            if sorted(zip(strata, labels, strict=True)) == allowed
        ]
    )
    maps, draws = {"coarse": list("000011"), "fine": LABELS}, 3000
    row = mx.score_maps(BLOCKS, maps, n_relabelings=draws, rng=0, **options).loc["fine"]
    gain = math.log(predicted(BLOCKS, LABELS) / predicted(BLOCKS, list(base)))
    error = 4 / math.sqrt(draws)
    assert row["gain"] == pytest.approx(gain)
    assert row["null_mean"] == pytest.approx(null.mean(), abs=error * null.std())
    assert row["null_sd"] == pytest.approx(null.std(), rel=error)
    assert row["null_max"] == pytest.approx(null.max())
    assert row["z"] == pytest.approx((gain - row["null_mean"]) / row["null_sd"])
    assert row["pvalue"] == pytest.approx(np.mean(null > gain - 1e-9), abs=error / 2)


def test_a_map_that_no_shuffle_can_change_is_not_exceptional(strict_floats):
    row = mx.score_maps(BLOCKS, list("xxxyyy"), strata="work", n_relabelings=50).iloc[0]
    assert (row["null_mean"], row["null_sd"], row["pvalue"]) == (row["gain"], 0, 1)
    assert np.isnan(row["z"])


def test_the_result_does_not_depend_on_the_table_or_on_jobs(monkeypatch):
    from joblib import parallel_config

    def run(**options):
        return mx.score_maps(BLOCKS, LABELS, alpha=[1, 2, 1], n_relabelings=600, rng=1, **options)

    expected = run()
    with parallel_config("threading"):
        assert run(n_jobs=2).equals(expected)
    monkeypatch.setattr(relabelings, "_TABLE_TOKENS", 0)
    pd.testing.assert_frame_equal(run(), expected, rtol=1e-10)


def test_labels_are_matched_to_blocks_by_index():
    labels = pd.Series(LABELS, BLOCKS.index, name="map")
    expected = mx.score_maps(BLOCKS, LABELS, n_relabelings=20, rng=0)
    assert mx.score_maps(BLOCKS, labels.sort_values(), n_relabelings=20, rng=0).equals(expected)
    plain = BLOCKS.reset_index(drop=True)
    shuffled = labels.reset_index(drop=True).sort_values()
    assert mx.score_maps(plain, shuffled, n_relabelings=20, rng=0).equals(expected)


def test_an_empty_block_is_named_and_left_out():
    with pytest.warns(UserWarning, match="No listed word occurs in 6"):
        scores = mx.score_maps([*BLOCKS.to_numpy(), [0, 0, 0]], [*LABELS, None], rng=0)
    assert scores.equals(mx.score_maps(BLOCKS, LABELS, rng=0))


def test_the_plot_puts_a_dot_at_each_gain():
    scores = mx.score_maps(BLOCKS, {AWKWARD: LABELS, "halves": list("AAABBB")}, n_relabelings=20)
    ax = mx.plots.map_gains(scores)
    ax.figure.canvas.draw()
    assert any(np.array_equal(line.get_xdata(), scores["gain"]) for line in ax.lines)


@pytest.mark.parametrize(
    ("maps", "options", "message"),
    [
        (LABELS[1:], {}, "5 labels for 6 blocks"),
        ([None, *LABELS[1:]], {}, r"no label for the blocks \('x', 1\)"),
        (pd.Series(LABELS, BLOCKS.index)[1:], {}, r"no label for the blocks \('x', 1\)"),
        ({}, {}, "one column of labels or more"),
        (LABELS, {"baseline": "other"}, "baseline='other' is unknown"),
        (LABELS, {"strata": "genre"}, "strata='genre' is unknown"),
        (LABELS, {"n_relabelings": -1}, "whole number"),
    ],
)
def test_bad_input_is_explained(maps, options, message):
    with pytest.raises(ValueError, match=message):
        mx.score_maps(BLOCKS, maps, **options)


def test_work_past_a_limit_is_refused():
    with pytest.raises(LimitError, match="Lower n_relabelings"):
        mx.score_maps(BLOCKS, LABELS, n_relabelings=10**9)


def test_strata_with_no_relabelings_are_refused():
    with pytest.raises(ValueError, match="n_relabelings is 0"):
        mx.score_maps([[9, 1], [1, 9]], list("AB"), strata=[0, 0], n_relabelings=0)
