import math
from collections import Counter
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from sympy.utilities.iterables import multiset_partitions

import mixalot as mx
from mixalot.core.limits import LimitError
from mixalot.models import groupings
from tests.checks import AWKWARD, assert_log_matches, assert_presentable
from tests.styles import style_of, works_of

MODELS = ["overdispersed", "independent"]
tables = arrays(
    int, st.tuples(st.integers(2, 6), st.integers(1, 4)), elements=st.integers(0, 6)
).filter(lambda counts: counts.any(axis=1).all())


def drawn_in_turn(counts, alpha):
    """The probability of the tokens, one draw from the urn at a time."""
    p, seen = Fraction(1), Counter()
    for word in np.repeat(np.arange(len(counts)), counts):
        p *= (alpha + seen[word]) / (alpha * len(counts) + seen.total())
        seen[word] += 1
    return p


def seated_in_turn(partition, n, theta):
    """The probability of a partition in the Chinese restaurant."""
    p = Fraction(1)
    for item in range(n):
        (table,) = (block for block in partition if item in block)
        p *= (sum(other < item for other in table) or theta) / (item + theta)
    return p


def enumerated(counts, alpha, theta):
    """Each partition, with its prior and its likelihood."""
    counts, n = counts[:, counts.any(axis=0)], len(counts)
    partitions = list(multiset_partitions(n))
    ways = Counter(map(len, partitions))
    for blocks in partitions:
        prior = seated_in_turn(blocks, n, theta) if theta else Fraction(1, n * ways[len(blocks)])
        yield blocks, prior, math.prod(drawn_in_turn(counts[b].sum(axis=0), alpha) for b in blocks)


def planted(labels, tokens=20_000, k=100, scatter=3000, seed=0):
    rng = np.random.default_rng(seed)
    common = 1 / np.arange(2, k + 2)
    profiles = rng.dirichlet(300 * common / common.sum(), max(labels) + 1)
    return np.array([rng.multinomial(tokens, rng.dirichlet(scatter * profiles[g])) for g in labels])


@given(
    counts=tables,
    alpha=st.sampled_from([Fraction(1, 2), Fraction(1, 10), Fraction(30)]),
    theta=st.sampled_from([None, Fraction(1), Fraction(2, 7)]),
)
def test_the_sum_equals_an_enumeration_of_partitions(counts, alpha, theta):
    prior = {"prior": "dirichlet-process", "concentration": theta} if theta else {}
    result = mx.group(counts, alpha=alpha, model="independent", **prior)
    terms, n = list(enumerated(counts, alpha, theta)), len(counts)
    total = sum(p * z for _, p, z in terms)
    assert result.evidence.exact() == total
    assert_log_matches(result.evidence.log, total)
    together = np.zeros((n, n))
    for blocks, p, z in terms:
        for block in blocks:
            together[np.ix_(block, block)] += float(p * z / total)
    assert result.together.to_numpy() == pytest.approx(together, abs=1e-12)
    for g in range(1, n + 1):
        joint = {frozenset(map(tuple, b)): p * z for b, p, z in terms if len(b) == g}
        mass = sum(p for b, p, _ in terms if len(b) == g)
        assert result.n_groups[g] == pytest.approx(float(sum(joint.values()) / total), abs=1e-12)
        assert_log_matches(result.log10_evidence[g] * math.log(10), sum(joint.values()) / mass)
        best = frozenset(map(tuple, result.best(g).groupby("group").groups.values()))
        assert float(joint[best] / max(joint.values())) == pytest.approx(1, abs=1e-12)


@pytest.mark.parametrize("model", MODELS)
@given(counts=tables, seed=st.integers(0, 99))
def test_the_order_of_texts_and_words_does_not_matter(model, counts, seed):
    frame = pd.DataFrame(counts)
    shuffled = frame.sample(frac=1, random_state=seed).sample(frac=1, random_state=seed, axis=1)
    with np.errstate(all="raise"):
        first, second = mx.group(frame, model=model), mx.group(shuffled, model=model)
        pd.testing.assert_frame_equal(first.to_frame(), second.to_frame(), atol=1e-9)
        back = second.together.loc[frame.index, frame.index]
        assert first.together.to_numpy() == pytest.approx(back.to_numpy(), abs=1e-9)


def test_sixteen_texts_that_say_nothing_return_the_prior():
    # With one word every partition has likelihood one.
    counts = np.ones((16, 1), dtype=int)
    result = mx.group(counts, model="independent", prior="dirichlet-process", concentration=3)
    assert result.method == "sum"
    assert result.evidence.log == pytest.approx(0, abs=1e-10)
    assert result.together.to_numpy() == pytest.approx((1 + 3 * np.eye(16)) / 4)
    mean = result.n_groups @ result.n_groups.index
    assert mean == pytest.approx(sum(3 / (3 + i) for i in range(16)))


@pytest.mark.parametrize(
    "counts",
    [planted([0, 0, 1, 1, 2, 2], tokens=150, k=30), [[40_000, 1], [39_000, 2], [5, 1]]],
    ids=["table", "one word fills the texts"],
)
def test_floats_match_rationals_with_an_alpha_for_each_word(counts):
    alpha = 1 + np.arange(np.shape(counts)[1]) % 3
    evidence = mx.group(counts, alpha=alpha, model="independent").evidence
    assert_log_matches(evidence.log, evidence.exact())


@pytest.mark.parametrize("model", MODELS)
def test_a_search_finds_the_best_partition_and_stands_for_the_sum(model, monkeypatch):
    counts = planted([0, 1, 2, 0, 1, 2, 0, 1, 3], tokens=600, k=40)
    summed = mx.group(counts, model=model)
    monkeypatch.setattr(groupings, "SUMMED_TEXTS", 8)
    found = mx.group(counts, model=model)
    assert (summed.method, found.method) == ("sum", "search")
    assert "a search, not a sum" in repr(found)
    assert found.best(4).equals(summed.best(4))
    if model == "independent":
        assert (found.log10_evidence <= summed.log10_evidence + 1e-9).all()
        assert found.log10_evidence[[1, 9]].tolist() == pytest.approx(summed.log10_evidence[[1, 9]])
        assert_log_matches(found.evidence.log, found.evidence.exact())
    else:
        assert found.n_groups.tolist() == pytest.approx(summed.n_groups.tolist(), abs=0.12)
        assert found.together.to_numpy() == pytest.approx(summed.together.to_numpy(), abs=0.15)


@pytest.mark.parametrize(
    "labels", [[0] * 8, list(range(8)), [0, 1, 2] * 4, [0, 1, 2, 3, 4] * 20], ids=len
)
def test_the_default_recovers_planted_groups_that_scatter(labels):
    assert (mx.group(planted(labels)).best()["group"] - 1).tolist() == labels


def test_groups_that_differ_only_in_rare_words_are_not_taken_for_bursts():
    rng, labels = np.random.default_rng(0), [0, 1, 2] * 4
    common = 1 / np.arange(2, 102)
    profiles = rng.dirichlet(4000 * common / common.sum(), 3)
    counts = [rng.multinomial(20_000, profiles[g]) for g in labels]
    assert (mx.group(counts).best()["group"] - 1).tolist() == labels


def test_groups_that_are_far_apart_may_scatter_more():
    rng, labels = np.random.default_rng(0), [0, 1, 2, 3] * 3
    profiles = rng.dirichlet(np.ones(80), 4)
    counts = [rng.multinomial(50_000, rng.dirichlet(300 * profiles[g] + 0.01)) for g in labels]
    assert (mx.group(counts).best()["group"] - 1).tolist() == labels


@pytest.mark.parametrize("copies", [2, 6])
def test_copies_of_a_text_are_one_group(copies, strict_floats):
    assert mx.group(planted([0]).repeat(copies, axis=0)).n_groups[1] > 0.9


def test_the_independent_model_takes_scatter_for_groups():
    assert mx.group(planted([0] * 8, tokens=200_000), model="independent").n_groups.idxmax() == 8


def test_the_default_does_not_group_by_length():
    lengths = [planted([0] * 5, tokens, k=300, scatter=1e6) for tokens in (100, 100_000)]
    assert mx.group(np.concatenate(lengths)).n_groups.idxmax() == 1


def test_a_long_tail_of_rare_words_does_not_join_texts():
    counts = planted(list(range(8)), tokens=3000, k=50)
    tail = np.random.default_rng(0).poisson(0.05, (8, 3000))
    assert mx.group(np.c_[counts, tail]).n_groups.idxmax() == 8


@pytest.mark.xfail(strict=True, reason="Hamilton's first paper goes with Madison's.")
def test_the_default_parts_hamilton_from_madison_given_two_groups():
    papers = mx.datasets.federalist()
    texts = pd.concat([papers.loc["Hamilton"][:6], papers.loc["Madison"][:6]])
    assert mx.group(texts).best(2)["group"].tolist() == [1] * 6 + [2] * 6


def test_unused_words_are_dropped():
    counts = pd.DataFrame({"a": [3, 1, 4], "b": 0, "c": [1, 5, 2]})
    result = mx.group(counts, alpha={"c": 0.5, "b": 7, "a": 0.5}, model="independent")
    assert result.k == 2
    assert result.evidence.log == mx.group(counts, alpha="1/k", model="independent").evidence.log


def test_an_empty_text_is_named_and_left_out():
    counts = pd.DataFrame([[90, 10], [0, 0], [10, 90]], index=["a", "blank", "b"])
    with pytest.warns(UserWarning, match="'blank'"):
        result = mx.group(counts)
    assert result.n_groups.equals(mx.group(counts.drop("blank")).n_groups)
    assert result.together["blank"].isna().all()
    assert result.best()["group"].isna().tolist() == [False, True, False]
    assert_presentable(result)


@pytest.mark.parametrize("n", [3, 30])
def test_it_is_presentable(n, strict_floats):
    index = pd.MultiIndex.from_product([[AWKWARD], range(n)], names=["author", "work"])
    result = mx.group(pd.DataFrame(planted(list(range(n))), index))
    assert_presentable(result)
    pairs = result.together
    pairs.iloc[0, 0] = 7
    assert result.together.iloc[0, 0] == pytest.approx(1)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: mx.group([1, 2]), "two or more rows"),
        (lambda: mx.group(np.eye(2), model="other"), "model='other' is unknown"),
        (lambda: mx.group(np.eye(2), prior="other"), "prior='other' is unknown"),
        (lambda: mx.group(np.eye(2), concentration=2), "belongs to prior="),
        (lambda: mx.group(np.eye(2), alpha=1), "alpha belongs to model='independent'"),
        (lambda: mx.group(np.eye(2), model="independent", population="x"), "population belongs"),
        (lambda: mx.group(np.eye(2)).best(3), "more than the 2 texts"),
        (lambda: mx.group(np.eye(2)).evidence.exact(), "quasi-evidence"),
    ],
)
def test_bad_input_is_explained(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def test_work_past_a_limit_is_refused():
    with pytest.raises(LimitError, match="texts is past"):
        mx.group(np.ones((groupings.MAX_GROUPED_TEXTS + 1, 2)))
    with pytest.raises(LimitError, match="groups to weigh"):
        mx.group(np.ones((16, 100_000)), model="independent")
    with pytest.raises(LimitError, match="exact arithmetic"):
        mx.group(planted([0] * 12), model="independent").evidence.exact()


@pytest.mark.parametrize("categories", [2, 10, 50])
@pytest.mark.parametrize("concentration", [5, 50, 2000, 1e9])
def test_samples_of_one_dirichlet_multinomial_are_one_group_or_unsure(categories, concentration):
    rng = np.random.default_rng(0)
    for texts in rng.multinomial(
        10_000, rng.dirichlet(np.full(categories, concentration), (4, 10))
    ):
        found = mx.group(texts).n_groups
        # At a concentration of 5 the samples differ as much as authors do.
        assert found.loc[2:].max() < (0.9 if concentration == 5 else 0.5)


@pytest.mark.parametrize(("authors", "works"), [(8, 2), (8, 5), (14, 3), (20, 3)])
def test_many_separable_authors_are_all_found(authors, works):
    labels = np.arange(authors * works) % authors
    counts = works_of(style_of(200, 0), labels, 20_000, np.random.default_rng(0))
    assert (mx.group(counts).best()["group"] - 1).tolist() == labels.tolist()


def test_pairs_share_an_author_about_as_often_as_they_are_said_to():
    rng, said, true, above = np.random.default_rng(0), [], [], np.triu_indices(10, 1)
    for _ in range(25):
        labels = rng.integers(rng.integers(2, 8), size=10)
        counts = works_of(style_of(60, 0), labels, 1500, rng)
        said += [*mx.group(counts).together.to_numpy()[above]]
        true += [*(labels == labels[:, None])[above]]
    said, true = np.array(said), np.array(true)
    assert true[said > 0.8].mean() > 0.85
    assert true[said < 0.2].mean() < 0.15


@pytest.mark.parametrize("copies", [[0], [0, 0, 0], [0, 1, 2, 3, 4, 5]], ids=str)
def test_texts_entered_twice_leave_the_groups(copies):
    labels = np.arange(9) % 3
    counts = works_of(style_of(150, 0), labels, 10_000, np.random.default_rng(0))
    found = mx.group(np.vstack([counts, counts[copies]])).best()["group"] - 1
    assert found.tolist() == [*labels, *labels[copies]]


@pytest.mark.parametrize("sizes", [[12, 1], [30, 1], [40, 2, 2]], ids=str)
def test_strays_are_found_beside_many_texts_by_one_author(sizes):
    labels = np.repeat(np.arange(len(sizes)), sizes)
    assert (mx.group(planted(labels)).best()["group"] - 1).tolist() == labels.tolist()


def test_short_texts_are_not_surely_parted_from_their_authors_long_ones():
    labels, tokens = np.arange(24) // 4, np.resize([300, 3000, 100_000, 100_000], 24)
    counts = works_of(style_of(100, 0), labels, tokens, np.random.default_rng(0))
    assert mx.group(counts).together.to_numpy()[labels[:, None] == labels].min() > 0.02


def test_two_sources_of_many_rows_are_not_split_further():
    rng, labels = np.random.default_rng(0), np.arange(200) // 100
    counts = rng.multinomial(2000, rng.dirichlet(np.full(10, 20), 2)[labels])
    assert mx.group(counts).n_groups.idxmax() == 2


def test_one_text_entered_twice_is_together_with_itself():
    assert (mx.group(planted([0]).repeat(2, axis=0)).together == 1).all(axis=None)


def test_jays_papers_stray_from_hamiltons():
    papers = mx.datasets.federalist().loc[["Hamilton", "Jay"]]
    found = mx.group(papers, prior="any-sizes").best()["group"]
    assert found.tolist() == [1] * 51 + [2] * 5
