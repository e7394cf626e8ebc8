from collections import Counter
from itertools import permutations

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy import stats

from mixalot.common.counts import as_table
from mixalot.common.works import Works
from mixalot.core.style.terms import Style
from mixalot.core.urn.source import Urn
from mixalot.power import planting
from tests.planted import held_out, switching_hands, without

ONLY_FIRST, ONLY_SECOND = np.array([[500, 0]]), np.array([[0, 500]])


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.fixture
def references():
    index = pd.MultiIndex.from_tuples(
        [("b", 0), ("a", 0), ("b", 1), ("c", 0)], names=["work", "unit"]
    )
    return pd.DataFrame([[1, 0], [2, 0], [4, 1], [8, 0]], index=index, columns=["of", "to"])


@given(arrays(np.int64, (4, 3), elements=st.integers(0, 5)), st.data())
def test_a_passage_has_the_sizes_asked_and_uses_no_token_twice(work, data):
    edges = sorted(data.draw(st.lists(st.integers(0, work.sum()), min_size=1, max_size=6)))
    units = planting.passage(work, np.diff(edges), np.random.default_rng(0))
    assert units.sum(axis=1).tolist() == np.diff(edges).tolist()
    assert (units >= 0).all()
    assert (units.sum(axis=0) <= work.sum(axis=0)).all()


def test_passages_are_distributed_as_slices_of_every_order_of_the_rows(rng):
    expected = Counter()
    for first in permutations([0, 0, 1]):
        for second in permutations([0, 1, 1, 1]):
            tokens = first + second
            for start in range(4):
                expected[sum(tokens[start : start + 2]), sum(tokens[start + 2 : start + 4])] += 1
    work = np.array([[2, 1], [1, 3]])
    seen = Counter(tuple(planting.passage(work, [2, 2], rng)[:, 1]) for _ in range(3000))
    assert set(seen) == set(expected)
    wanted = [3000 * n / expected.total() for n in expected.values()]
    assert stats.chisquare([seen[key] for key in expected], wanted).pvalue > 0.001


@pytest.mark.parametrize(
    ("step", "law"), [(0, stats.binom(40, 0.25)), (1, stats.betabinom(40, 1, 3))]
)
def test_a_profile_draws_its_rates_once_a_passage(rng, step, law):
    totals = [planting.passage(Urn((1, 3), step), [20, 20], rng)[:, 0].sum() for _ in range(3000)]
    assert np.mean(totals) == pytest.approx(law.mean(), rel=0.05)
    assert np.var(totals) == pytest.approx(law.var(), rel=0.1)


@pytest.mark.parametrize("share", [0, 0.2, 1])
def test_a_mixture_holds_its_share(rng, share):
    text = planting.mixture(ONLY_FIRST, ONLY_SECOND, share, 100, rng)
    assert text.tolist() == [100 * share, 100 - 100 * share]


def test_spliced_units_share_no_row(rng):
    work = 10 * np.eye(40, dtype=np.int64)  # Each row has a word of its own.
    units = planting.splice(work[:20], work[20:], 3, 1, np.array([13, 13, 13, 26, 26]), rng)
    assert (np.count_nonzero(units, axis=0) <= 1).all()
    assert (units[:3, :20].sum(), units[3:, 20:].sum(), units.sum()) == (39, 52, 91)
    assert np.abs(units.sum(axis=1) - [13, 13, 13, 26, 26]).max() <= 10


@pytest.mark.parametrize("share", [0, 0.25, 1])
@pytest.mark.parametrize("drawn", [False, True])
def test_a_splice_moves_the_rates_by_its_share(rng, share, drawn):
    style = Style.generic(np.full(2, 0.5))
    hands = [planting.Drawn(style, rates, np.zeros(2)) for rates in np.eye(2)]
    hands = hands if drawn else [Urn((1, 0), 0), Urn((0, 1), 0)]
    units = np.mean([planting.splice(*hands, 1, share, np.full(2, 999), rng) for _ in range(99)], 0)
    assert (units / 999).ravel() == pytest.approx([1, 0, 1 - share, share], abs=0.01)


def test_hands_switch_at_the_rate_given(rng):
    hands = switching_hands(20_000, 3, 0.1, rng)
    assert set(hands) == {0, 1, 2}
    assert (np.diff(hands) != 0).mean() == pytest.approx(0.1, abs=0.01)


def test_a_work_is_left_out_with_all_its_rows(references):
    works = Works(as_table(references, "references"))
    assert works.names.tolist() == ["b", "a", "c"]
    assert [work.tolist() for work in works] == [[[1, 0], [4, 1]], [[2, 0]], [[8, 0]]]
    pd.testing.assert_frame_equal(without(works, 0), references.iloc[[1, 3]])


def test_held_out_works_take_turns_and_are_absent_from_the_references(references, rng):
    used = Counter()
    for (work, _), rest in held_out({"A": references, "B": references}, 6, rng):
        assert (work.sum(axis=0) + rest["A"].sum() == references.sum()).all()
        used[work.sum()] += 1
    assert used == {6: 2, 2: 2, 8: 2}
