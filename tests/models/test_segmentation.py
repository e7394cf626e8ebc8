"""`segment` as users call it."""

import itertools
import math
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy.sparse import csr_array

import mixalot as mx
from tests.checks import AWKWARD, assert_log_matches, assert_presentable
from tests.styles import style_of, units_of

MODELS = ["overdispersed", "independent"]
TABLES = arrays(int, st.tuples(st.integers(1, 6), st.integers(1, 4)), elements=st.integers(0, 5))


def token_by_token(counts, alpha):
    """The chance of one sequence with these counts, as a product of predictions."""
    chance, drawn = Fraction(1), 0
    for count in counts:
        for seen in range(count):
            chance *= (alpha + seen) / (alpha * len(counts) + drawn)
            drawn += 1
    return chance


def planted(lengths, spread=0.7, tokens=1000, words=70, concentration=None, seed=0):
    rng = np.random.default_rng(seed)
    sources = rng.lognormal(0, spread, (len(lengths), words)) / np.arange(1, words + 1)
    rates = np.repeat(sources / sources.sum(axis=1, keepdims=True), lengths, axis=0)
    if concentration:
        rates = [rng.dirichlet(concentration * unit) for unit in rates]
    return rng.multinomial(tokens, rates)


@given(TABLES, st.sampled_from(["1/k", "1/2", "3", "1e-9", "40", "1e12"]), st.integers(1, 2))
def test_independent_model_equals_enumeration_exactly(counts, alpha, min_length):
    n, used = len(counts), counts[:, counts.any(axis=0)]
    assume(used.size and n >= min_length)
    result = mx.segment(
        counts, alpha=alpha, max_segments=4, min_length=min_length, model="independent"
    )
    a = Fraction(1, used.shape[1]) if alpha == "1/k" else Fraction(alpha)
    joint, numbers = {}, range(1, min(4, n // min_length) + 1)
    for g in numbers:
        ways = {c: np.split(used, c) for c in itertools.combinations(range(1, n), g - 1)}
        evidences = {
            cuts: math.prod(token_by_token(part.sum(axis=0).tolist(), a) for part in parts)
            for cuts, parts in ways.items()
            if min(map(len, parts)) >= min_length
        }
        assert result.evidence_given(g).exact() == sum(evidences.values()) / len(evidences)
        assert_log_matches(
            result.log10_evidence[g] * math.log(10), result.evidence_given(g).exact()
        )
        joint |= {cuts: z / len(evidences) / len(numbers) for cuts, z in evidences.items()}
    total = sum(joint.values())
    assert result.evidence.exact() == total
    assert_log_matches(result.evidence.log, total)

    def chance(event):
        return float(sum(z for cuts, z in joint.items() if event(cuts)) / total)

    by_number = [chance(lambda cuts, g=g: len(cuts) == g - 1) for g in numbers]
    by_cut = [chance(lambda cuts, j=j: j in cuts) for j in range(1, n)]
    assert list(result.n_segments) == pytest.approx(by_number, abs=1e-9)
    assert list(result.boundaries()) == pytest.approx(by_cut, abs=1e-9)
    late = chance(lambda cuts: any(j > n // 2 for j in cuts))
    assert result.cut_within(n // 2, n - 1) == pytest.approx(late, abs=1e-9)


@pytest.mark.parametrize("alpha", [10**30, [10**30, 10**25] * 35])
@pytest.mark.parametrize("units", [5, 150], ids=["no table", "table"])
def test_a_huge_alpha_fixes_the_rates_and_so_leaves_the_prior_on_cuts(alpha, units):
    counts = planted([units], tokens=900_000 // units)
    result = mx.segment(counts, alpha=alpha, max_segments=5, model="independent")
    assert list(result.n_segments) == pytest.approx([1 / 5] * 5, abs=1e-10)
    assert list(result.boundaries()) == pytest.approx([2 / (units - 1)] * (units - 1), abs=1e-10)
    assert result.evidence.log == pytest.approx(mx.evidence(counts.sum(0), alpha).log, rel=1e-12)


@pytest.mark.parametrize("model", MODELS)
@given(TABLES, st.lists(st.sampled_from([1, 1, 1000, 10**12]), min_size=6, max_size=6))
def test_any_table_gives_a_coherent_posterior(model, counts, sizes):
    assume(counts.any())
    counts = counts * np.array(sizes)[: len(counts), None]
    with np.errstate(all="raise"):
        result = mx.segment(counts, model=model)
        posterior, cuts, best = result.n_segments, result.boundaries(), result.best()
        assert result.sample(3, rng=0).shape == (3, len(counts) - 1)
        assert repr(result)
    assert posterior.sum() == pytest.approx(1)
    assert cuts.between(0, 1).all()
    rounding = 1e-9 + 1e-14 * np.abs(result._sums.log_weights).max()  # That of the logs summed.
    assert cuts.sum() == pytest.approx(np.arange(len(posterior)) @ posterior, abs=rounding)
    assert (best["units"].sum(), best["tokens"].sum()) == (len(counts), counts.sum())


@pytest.mark.parametrize("words", [5, 70])
@pytest.mark.parametrize(
    "lengths", [[1], [2], [3], [30], [1, 1], [1, 2], [3, 3], [2, 2, 2], [10, 1, 10], [40] * 5]
)
def test_default_finds_clear_changes_and_no_others(lengths, words, request):
    if (lengths, words) in (([1, 1], 70), ([1, 2], 5)):
        reason = "So few units cannot show how they scatter, and the odds stay near even."
        request.applymarker(pytest.mark.xfail(strict=True, reason=reason))
    best = mx.segment(planted(lengths, spread=1.2, words=words, seed=3)).best()
    assert list(best["units"]) == lengths


@pytest.mark.parametrize("tokens", [1000, np.geomspace(5, 50_000, 30).astype(int)])
def test_only_the_independent_model_divides_mere_scatter(tokens):
    texts = [planted([30], tokens=tokens, concentration=300, seed=seed) for seed in range(10)]
    whole = {m: sum(mx.segment(t, model=m).n_segments[1] > 0.5 for t in texts) for m in MODELS}
    assert whole["overdispersed"] >= 9
    assert whole["independent"] <= 1


@pytest.mark.parametrize("lengths", [[600], [250, 350]])
def test_chance_runs_of_rare_words_in_verses_are_not_sources(lengths):
    best = mx.segment(csr_array(planted(lengths, tokens=10, words=3000))).best()
    assert list(best["units"]) == pytest.approx(lengths, abs=5)


def test_a_burst_of_one_word_is_not_a_source():
    counts = planted([30])
    counts[12, 40] += 400
    assert mx.segment(counts).n_segments[1] > 0.9


@pytest.mark.parametrize("spread", [0, 0.2])
def test_rare_and_unused_words_leave_the_default_verdict(spread):
    counts = planted([15, 15], spread)
    rare = np.random.default_rng(0).poisson(np.linspace(0, 0.2, 500), (30, 500))
    plain, padded = mx.segment(counts), mx.segment(np.hstack([counts, rare]))
    assert (plain.log10_gain > 0) == (spread > 0)
    assert (padded.log10_gain > 0) == (spread > 0)


@pytest.mark.xfail(
    strict=True, reason="Words of pure noise count against a change, as real ones would."
)
def test_thousands_of_words_of_twenty_tokens_or_fewer_leave_isaiah_divided():
    isaiah = mx.datasets.bible("Isaiah").to_numpy()
    tokens = np.arange(2000) % 21
    rare = np.random.default_rng(0).multinomial(tokens, np.full(66, 1 / 66)).T
    padded = mx.segment(np.hstack([isaiah, rare]))
    assert padded.n_segments[1] < 0.5
    assert padded.boundaries(2).argmax() == 38


def test_default_on_six_papers_of_hamilton_and_six_of_madison():
    papers = mx.datasets.federalist("mosteller-wallace")
    h, m = papers.loc["Hamilton"].to_numpy(), papers.loc["Madison"].to_numpy()
    starts = itertools.product(range(0, len(h) - 5, 4), range(len(m) - 5))
    splices = [mx.segment(np.vstack([h[i : i + 6], m[j : j + 6]])) for i, j in starts]
    assert np.mean([found.n_segments[1] < 0.5 for found in splices]) >= 0.15
    assert np.mean([found.boundaries().argmax() == 5 for found in splices]) >= 0.8


@pytest.mark.parametrize(
    "most",
    [0.1, pytest.param(0.05, marks=pytest.mark.xfail(strict=True, reason="3 of the 43 are."))],
)
def test_twelve_papers_by_one_hand_are_seldom_divided(most):
    papers = mx.datasets.federalist("mosteller-wallace")
    hands = papers.loc["Hamilton"].to_numpy(), papers.loc["Madison"].to_numpy()
    solos = [mx.segment(hand[i : i + 12]) for hand in hands for i in range(len(hand) - 11)]
    assert np.mean([found.n_segments[1] < 0.5 for found in solos]) <= most


def test_empty_units_leave_the_default_verdict_and_share_a_cut():
    counts = planted([4, 4], spread=0.3)
    plain, gapped = mx.segment(counts), mx.segment(np.insert(counts, [0, 4, 8], 0, axis=0))
    assert list(gapped.log10_evidence) == pytest.approx(list(plain.log10_evidence))
    assert list(gapped.boundaries()[[4, 5]]) == pytest.approx([plain.boundaries()[3] / 2] * 2)
    assert "No listed word, and so no evidence, in: 0, 5, 10" in repr(gapped)


@pytest.mark.parametrize("model", MODELS)
def test_layout_and_word_order_do_not_matter(model):
    counts = planted([80, 70], tokens=12, words=200)
    expected = mx.segment(counts, model=model).to_frame()
    for same in (csr_array(counts), counts[:, ::-1], np.pad(counts, [(0, 0), (3, 0)])):
        pd.testing.assert_frame_equal(mx.segment(same, model=model).to_frame(), expected, rtol=1e-9)


def test_prior_on_the_number():
    counts = [[3, 1], [1, 3], [2, 2]]
    flat = mx.segment(counts, model="independent")
    z = [flat.evidence_given(g).exact() for g in (1, 2, 3)]
    for prior in ([3, 0, 1, 5], {3: 0.1, 1: "3/10"}):  # Three units cannot make four segments.
        result = mx.segment(counts, max_segments=4, model="independent", prior=prior)
        assert result.evidence.exact() == (3 * z[0] + z[2]) / 4
        assert result.n_segments[1] == pytest.approx(float(3 * z[0] / (3 * z[0] + z[2])))
        assert result.boundaries(2).equals(flat.boundaries(2))


def test_draws_are_labelled_and_reproducible():
    units = pd.DataFrame([[3, 1], [1, 3], [2, 2], [0, 4]], index=list("abcd"))
    result = mx.segment(units, model="independent")
    draws = result.sample(20_000, rng=0)
    assert draws.equals(result.sample(20_000, rng=0))
    assert draws.mean().to_dict() == pytest.approx(result.boundaries().to_dict(), abs=0.015)
    assert (result.sample(50, n_segments=3, rng=0).sum(axis=1) == 2).all()


def test_influence_is_the_factor_with_each_word_struck():
    units = pd.DataFrame(planted([3, 3, 2], words=4, tokens=60), columns=list("wxyz"))

    def factor(table):
        left, right, whole = (mx.evidence(table[i:j].sum()) for i, j in [(1, 3), (3, 6), (1, 6)])
        return left.log10 + right.log10 - whole.log10

    found = mx.segment(units, model="independent").influence(2, first=1, last=5)
    assert found.value == pytest.approx(factor(units))
    expected = {word: factor(units.drop(columns=word)) for word in units}
    assert found.to_frame()["without"].to_dict() == pytest.approx(expected)


@pytest.mark.parametrize("model", MODELS)
def test_influence_names_the_word_that_changed(model):
    means = np.full((20, 30), 30)
    means[12:, 9] = 120
    counts = np.random.default_rng(0).poisson(means)
    found = mx.segment(counts, model=model).influence()
    assert found.quantity.endswith("after 11")
    assert found.to_frame().index[0] == 9


def test_summary_says_when_max_segments_binds():
    counts = planted([5] * 4)
    assert "pressed against max_segments=3" in repr(mx.segment(counts, max_segments=3))
    assert not mx.segment(counts).pressed
    assert not mx.segment(counts[4:6]).pressed  # There is no room for a third.


def test_default_says_why_it_has_no_exact_value():
    with pytest.raises(ValueError, match=r"quasi-evidence.*independent"):
        mx.segment(planted([5])).evidence.exact()


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize("lengths", [[1], [2, 2]])
def test_results_are_presentable(model, lengths):
    index = pd.MultiIndex.from_product([[AWKWARD], range(sum(lengths))])
    units = pd.DataFrame(planted(lengths, words=2), index, [AWKWARD, "b"])
    result = mx.segment(units, model=model)
    assert_presentable(result)
    assert_presentable(mx.segment_sensitivity(units))
    mx.plots.segment_numbers(result.n_segments).figure.canvas.draw()
    if len(lengths) > 1:
        assert_presentable(result.influence((AWKWARD, 1)))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda x: mx.segment(0 * x), "No listed word"),
        (lambda x: mx.segment(x, model="hmm"), "unknown"),
        (lambda x: mx.segment(x, alpha=1), "alpha belongs to model='independent'"),
        (lambda x: mx.segment(x, model="independent", population="x"), "population belongs"),
        (lambda x: mx.segment(x, max_segments=0), "max_segments"),
        (lambda x: mx.segment(x, min_length=5), "min_length=5"),
        (lambda x: mx.segment(x, prior=[1, 1], max_segments=3), "a weight for each number"),
        (lambda x: mx.segment(x, prior={0: 1}), "weight to 0 segments"),
        (lambda x: mx.segment(x, prior={1: 2, 2: -1}), "zero or more"),
        (lambda x: mx.segment(x, prior={6: 1}), "from 1 to 4"),
        (lambda x: mx.segment(x).best(5), "more than the 4"),
        (lambda x: mx.segment(x).cut_within(2, 1), "Swap"),
        (lambda x: mx.segment(x).cut_within(0, 9), "labels 0 units"),
        (lambda x: mx.segment(x).influence(3), "a unit on each side"),
        (lambda x: mx.segment_sensitivity(x, alphas="1/k"), "list of priors"),
    ],
)
def test_bad_input_is_explained(call, message):
    with pytest.raises(ValueError, match=message):
        call(planted([4]))


def test_oversized_work_is_refused():
    with pytest.raises(mx.LimitError, match="units"):
        mx.segment(np.ones((50_001, 2), int))
    with pytest.raises(mx.LimitError, match="sum over cuts"):
        mx.segment(np.ones((20_000, 2), int), max_segments=200)
    with pytest.raises(mx.LimitError, match="exact"):
        mx.segment(planted([300]), model="independent").evidence.exact()


def test_a_change_of_two_percent_in_ten_categories_is_placed_and_not_denied():
    rates = np.full((30, 10), 0.1)
    rates[15:] *= np.resize([1.02, 0.98], 10)
    found = mx.segment(np.random.default_rng(0).multinomial(100_000, rates))
    assert found.boundaries(2).idxmax() == 14
    assert found.n_segments[1] < 0.9


@pytest.mark.parametrize("categories", [2, 10, 50])
@pytest.mark.parametrize("concentration", [5, 2000, 1e9])
def test_one_dirichlet_multinomial_is_whole_or_unsure(categories, concentration):
    rng = np.random.default_rng(0)
    texts = rng.multinomial(10_000, rng.dirichlet(np.full(categories, concentration), (5, 30)))
    whole = [mx.segment(text).n_segments[1] for text in texts]
    assert min(whole) > 0.1
    assert np.median(whole) > 0.5


@pytest.mark.parametrize("words", [5, 70])
@pytest.mark.parametrize("spread", [1.2, 2.5])
def test_an_enormous_contrast_is_no_step_within_one_source(words, spread):
    assert mx.segment(planted([3, 3], spread, words=words, seed=3)).n_segments[1] < 0.5


@pytest.mark.parametrize("blocks", ["A", "AB", "ABA", "ABAB"])
def test_drifting_texts_divide_where_the_hand_changes(blocks):
    rng, writers = np.random.default_rng(0), np.repeat([hand == "B" for hand in blocks], 12)
    found = [mx.segment(units_of(style_of(150, 0), 1 * writers, 1500, rng)) for _ in range(6)]
    assert sum(list(each.best()["units"]) == [12] * len(blocks) for each in found) >= 5
    assert max(each.n_segments[1] for each in found) < 0.99


def test_the_default_makes_room_for_twelve_sources():
    found = mx.segment(planted([4] * 12))
    assert list(found.best()["units"]) == [4] * 12
    assert not found.pressed


def test_a_text_read_backwards_has_the_same_verdict():
    counts = planted([7, 13], spread=0.12, concentration=3000)
    forwards, backwards = mx.segment(counts), mx.segment(counts[::-1])
    assert backwards.n_segments[1] == pytest.approx(forwards.n_segments[1], abs=0.1)
    assert list(backwards.boundaries(2))[::-1] == pytest.approx(
        list(forwards.boundaries(2)), abs=0.05
    )


@pytest.mark.parametrize("prior", [{1: 1, 2: 1}, [3, 3, 0, 0]], ids=str)
def test_one_prior_gives_one_answer_however_it_is_written(prior):
    isaiah = mx.datasets.bible("Isaiah")
    found, expected = (mx.segment(isaiah, prior=each) for each in (prior, [1, 1]))
    assert found.n_segments[1] == pytest.approx(expected.n_segments[1], abs=0.01)
    assert found.log10_gain == pytest.approx(expected.log10_gain, abs=0.1)


def test_a_text_that_the_prior_cannot_divide_lists_no_cuts():
    found = mx.segment(mx.datasets.bible("Esther"), prior={1: 1, 6: 1}, min_length=5)
    assert "cuts" not in found.summary()
