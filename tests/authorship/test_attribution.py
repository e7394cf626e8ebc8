import pickle

import numpy as np
import pandas as pd
import pytest

import mixalot as mx
from mixalot.power.planting import mixture
from tests.authorship.authors import WORDS, Authors
from tests.checks import AWKWARD, assert_presentable
from tests.planted import held_out
from tests.styles import corpus, style_of, works_of

pytestmark = pytest.mark.usefixtures("strict_floats")
LISTS = ["mosteller-wallace", "stop-words", "most-frequent"]


def federalist(word_list="mosteller-wallace"):
    papers = mx.datasets.federalist(word_list)
    return papers, {hand: papers.loc[hand] for hand in ("Hamilton", "Madison")}


def covered(table, shares):
    return ((table["lower"] <= shares) & (shares <= table["upper"])).to_numpy()


@pytest.mark.parametrize("word_list", LISTS)
def test_intervals_cover_mixtures_of_papers_left_out(word_list):
    rng, hits = np.random.default_rng(0), []
    for (first, second), rest in held_out(federalist(word_list)[1], 51, rng):
        shares, tokens = (np.arange(40) + rng.random(40)) / 40, min(first.sum(), second.sum())
        texts = [mixture(first, second, share, tokens, rng) for share in shares]
        hits.append(covered(mx.attribution_table(np.array(texts), rest), shares))
    assert 0.87 <= np.mean(hits) <= 0.95


def test_known_papers_are_assigned_and_their_intervals_reach_the_end():
    _, references = federalist()
    found = [
        (hand, mx.attribute(text, references | {hand: papers.drop(number)}))
        for hand, papers in references.items()
        for number, text in papers.iterrows()
    ]
    assert sum(a.best == hand for hand, a in found) >= 64
    assert np.mean([a.share(hand).interval()[1] == 1 for hand, a in found]) >= 0.87
    assert sum(a.fits_none for _, a in found) <= 3


@pytest.mark.xfail(strict=True, reason="Three of the five have p from 0.03 to 0.08.")
def test_jay_fits_neither_hamilton_nor_madison():
    papers, references = federalist()
    assert mx.attribution_table(papers.loc["Jay"], references)["fits_none"].all()


def test_jay_fits_hamilton_and_madison_poorly():
    papers, references = federalist()
    assert mx.attribution_table(papers.loc["Jay"], references)["fit_pvalue"].max() < 0.1
    assert "fits none" in repr(mx.attribute(papers.loc["Jay", 4], references))


@pytest.mark.parametrize(("works", "units"), [(2, 1), (3, 6), (12, 1)])
@pytest.mark.parametrize("tokens", [150, 20_000])
def test_intervals_cover_at_lengths_far_from_the_references(works, units, tokens):
    hits = []
    for seed in range(25):
        authors = Authors(seed=seed)
        parts = authors.rng.integers(tokens + 1, size=10)
        texts = pd.DataFrame([authors.text([n, tokens - n]) for n in parts])
        references = authors.references(works, units, 3000 // units)
        hits.append(covered(mx.attribution_table(texts, references), parts / tokens))
    assert np.mean(hits) >= 0.85


def test_the_pair_is_found_among_five_hands():
    authors = Authors(hands=5, contrast=0.6)
    found = mx.attribute(authors.text([0, 2100, 0, 900, 0]), authors.references())
    assert found.pairs.loc["B", "D"] > 0.9
    assert found.pairs.sum() == pytest.approx(found.probabilities["joint"])
    assert found.probabilities.sum() == pytest.approx(1)
    assert found.to_frame()["mean"].to_numpy() == pytest.approx([0, 0.7, 0, 0.3, 0], abs=0.08)
    assert found.to_frame()["mean"].sum() == pytest.approx(1)
    assert found.share("A").interval() == (0, 0)


def test_the_prior_moves_the_odds_and_not_the_share():
    papers, references = federalist()
    low, high, never, always = (
        mx.attribute(papers.loc["disputed", 55], references, prior_joint=p)
        for p in (0.1, 0.5, 0, 1)
    )
    odds = [a.probabilities["joint"] / a.probabilities["Madison"] for a in (low, high)]
    assert odds[1] / odds[0] == pytest.approx((0.5 / 0.4) / (0.1 / 0.8))
    assert (never.probabilities["joint"], always.probabilities["joint"]) == (0, 1)
    assert low.share("Madison").interval() == always.share("Madison").interval()
    ratio = low.probabilities["Hamilton"] / low.probabilities["Madison"]
    assert low.log10_bayes_factor("Hamilton", "Madison") == pytest.approx(np.log10(ratio))


def test_a_table_repeats_the_single_answers():
    authors = Authors(hands=3)
    references = authors.references()
    texts = pd.DataFrame(
        [authors.text([n, 300, 0]) for n in (9000, 0, 500, 10)], index=list("zyxw")
    )
    table = mx.attribution_table(texts, references, prior_joint=0.3, confidence=0.8)
    for label, text in texts.iterrows():
        one, row = mx.attribute(text, references, prior_joint=0.3), table.loc[label]
        share = one.share("A")
        expected = [*one.probabilities, share.mean(), share.std(), *share.interval(0.8)]
        assert row.iloc[:9].tolist() == pytest.approx(expected)
        assert row.iloc[9:].tolist() == [one.best, pytest.approx(one.fit_pvalue), False, one.tokens]


@pytest.mark.parametrize("hands", [2, 4])
def test_order_and_unused_words_change_nothing(hands):
    authors = Authors(hands)
    text, references = authors.text([400, 300]), authors.references(units=1)
    shuffled = {h: t.iloc[::-1, ::-1].assign(unused=0) for h, t in reversed(references.items())}
    found = mx.attribute(pd.concat([text, pd.Series({"unused": 0})]), shuffled).to_frame()
    pd.testing.assert_frame_equal(found.iloc[::-1], mx.attribute(text, references).to_frame())


def test_hands_that_do_not_differ_are_not_told_apart():
    authors = Authors(contrast=0)
    text, references = authors.text([2000, 0]), authors.references(works=10)
    lower, upper = mx.attribute(text, references).share("A").interval()
    assert upper - lower > 0.8
    twins = mx.attribute(text, {"A": references["A"], "B": references["A"]}, prior_other=0)
    assert twins.probabilities.tolist() == pytest.approx([0.45, 0.45, 0.1, 0], abs=0.03)
    assert twins.probabilities["A"] == pytest.approx(twins.probabilities["B"])


@pytest.mark.parametrize(
    ("text", "first", "second"),
    [
        ([9, 0], [[50, 0], [60, 0]], [[0, 50], [0, 70]]),
        ([1, 0], [[1, 0], [1, 0]], [[0, 1], [0, 1]]),
        ([10**12, 10**11], [[10**12, 10**11]] * 2, [[10**11, 10**12]] * 3),
    ],
)
def test_extreme_counts_get_the_plain_answer(text, first, second):
    found = mx.attribute(text, {"A": first, "B": second})
    assert found.best == "A"
    assert np.isfinite(found.to_frame().to_numpy()).all()
    assert np.isfinite(found.influence("A").to_frame().to_numpy()).all()


def test_the_share_behaves_as_a_distribution():
    papers, references = federalist()
    share = mx.attribute(papers.loc["disputed", 49], references).share("Hamilton")
    x = (np.arange(20_000) + 0.5) / 20_000
    assert share.cdf(0) > 0.05
    assert share.cdf(0) + share.pdf(x).mean() + share.sf(1 - 1e-12) == pytest.approx(1)
    assert share.sf(x).mean() == pytest.approx(share.mean())
    assert (2 * x * share.sf(x)).mean() - share.mean() ** 2 == pytest.approx(share.var())
    assert share.cdf(share.ppf([0.6, 0.95])) == pytest.approx([0.6, 0.95])
    assert share.ppf([0, 0.01, 1]).tolist() == [0, 0, 1]


def test_influence_is_near_a_refit_without_the_word():
    papers, references = federalist()
    text = papers.loc["disputed", 55]
    words = mx.attribute(text, references).influence("Hamilton").to_frame()
    assert words.index[0] == "upon"
    for word in words.index[:3]:
        rest = {hand: table.drop(columns=word) for hand, table in references.items()}
        refitted = mx.attribute(text.drop(word), rest).share("Hamilton").mean()
        assert words.loc[word, "without"] == pytest.approx(refitted, abs=0.06)


@pytest.mark.parametrize("hands", [2, 10])
def test_results_are_presentable(hands):
    authors = Authors(hands)
    names = [AWKWARD, ("a", "tuple"), *range(hands - 2)]
    references = dict(zip(names, authors.references().values(), strict=True))
    found = mx.attribute(authors.text([500, 500]), references)
    with np.errstate(all="warn", under="ignore"):  # Matplotlib underflows.
        for result in (found, found.share(AWKWARD), found.influence(("a", "tuple"))):
            assert_presentable(result)
    assert mx.attribution_table(authors.text([0, 5000]), references)["best"][0] == ("a", "tuple")


def test_texts_and_works_with_no_listed_word_are_named():
    authors = Authors()
    text, references = authors.text([500, 0]), authors.references(units=1)
    with pytest.raises(ValueError, match="No listed word occurs in text"):
        mx.attribute(0 * text, references)
    with pytest.warns(UserWarning, match="'blank'"):
        table = mx.attribution_table(pd.DataFrame({"full": text, "blank": 0 * text}).T, references)
    assert table.loc["blank"].drop(["fits_none", "tokens"]).isna().all()
    padded = references["A"].copy()
    padded.loc[(99, 0), :] = 0
    with pytest.warns(UserWarning, match="99"):
        found = mx.attribute(text, references | {"A": padded})
    assert found.share("A").mean() == pytest.approx(table.loc["full", "mean"])


def test_bad_input_is_refused_with_a_remedy():
    authors = Authors()
    text, references = authors.text([500, 0]), authors.references()
    a, b = references.values()
    with pytest.raises(ValueError, match=r"mixalot\.verify"):
        mx.attribute(text, {"A": a})
    with pytest.raises(ValueError, match=r"'joint'.*Rename"):
        mx.attribute(text, {"A": a, "joint": b})
    with pytest.raises(ValueError, match=r"'mean'.*Rename"):
        mx.attribution_table(text, {"A": a, "mean": b})
    with pytest.raises(ValueError, match=r"must be counts.*Profile"):
        mx.attribute(text, {"A": mx.Profile.fixed(a), "B": mx.Profile.fixed(b)})
    with pytest.raises(ValueError, match=f"'{WORDS[0]}'"):
        mx.attribute(text.iloc[1:], references)
    with pytest.raises(ValueError, match="prior_joint"):
        mx.attribute(text, references, prior_joint=10)
    with pytest.raises(ValueError, match="Choose from 'A', 'B'"):
        mx.attribute(text, references).share("C")
    with pytest.raises(ValueError, match=r"'other'.*Rename"):
        mx.attribute(text, {"A": a, "other": b})
    with pytest.raises(ValueError, match="add up to more than 1"):
        mx.attribute(text, references, prior_joint=0.6, prior_other=0.6)


def test_the_disputed_papers_go_to_madison():
    papers, references = federalist()
    table = mx.attribution_table(papers.loc["disputed"], references)
    assert (table["best"] == "Madison").all()
    assert not table["fits_none"].any()


def test_the_prior_on_a_stranger_moves_the_odds_by_the_factor():
    authors = Authors()
    text, references = authors.text([300, 0]), authors.references()
    found = mx.attribute(text, references, prior_joint=0, prior_other=0.5)
    odds = found.probabilities["A"] / found.probabilities["other"]
    assert found.log10_bayes_factor("A", "other") == pytest.approx(np.log10(2 * odds))
    assert mx.attribute(text, references, prior_other=0).probabilities["other"] == 0
    assert mx.attribute(text, references, prior_joint=0, prior_other=1).probabilities["other"] == 1


@pytest.mark.parametrize("works", [1, 4])
def test_own_texts_and_strangers_are_told_apart(works):
    authors = np.r_[np.arange(5).repeat(works), np.arange(20) % 5, 5 + np.arange(20)]
    counts = works_of(style_of(150, 0), authors, 10_000, np.random.default_rng(0))
    references = dict(enumerate(counts[:-40].reshape(5, works, -1)))
    table = mx.attribution_table(counts[-40:], references, prior_other=0.45)
    verdicts = table.iloc[:, :7].idxmax(axis=1).to_numpy()
    assert table["best"][:20].tolist() == authors[-40:-20].tolist()
    assert np.mean(verdicts[:20] == authors[-40:-20]) >= (0.85 if works > 1 else 0.6)
    assert np.mean(verdicts[20:] == "other") >= 0.8
    assert np.mean(verdicts == "joint") <= 0.05


def test_three_hundred_candidates_with_one_work_each():
    authors = [*range(300), 7, 123, 299, 300]
    *works, own, first, second, stranger = works_of(
        style_of(200, 0), authors, 20_000, np.random.default_rng(0)
    )
    references = dict(enumerate(works))
    table = mx.attribution_table([own, stranger], references)
    assert table.iloc[:, :302].idxmax(axis=1)[1] == "other"
    assert table["best"][0] == 7
    assert mx.attribute(own, references).log10_bayes_factor(7, "other") > 0.5
    assert table.iloc[:, :302].sum(axis=1).tolist() == pytest.approx([1, 1])
    found = mx.attribute(first + second, references)
    assert found.pairs.idxmax() == (123, 299)
    assert len(repr(found).splitlines()) <= 15


def test_a_single_work_may_be_a_series_a_row_or_units():
    authors = Authors(contrast=0.5)
    text, (a, b) = authors.text([2000, 0]), authors.references().values()
    for one in (a.loc[0], a.loc[[0]], a.loc[0].sum()):
        assert mx.attribute(text, {"A": one, "B": b}).probabilities["A"] > 0.8


@pytest.fixture(scope="module")
def hands():
    table = corpus(style_of(100), [3, 3])
    return {"A": table.loc["a0"], "B": table.loc["a1"]}


@pytest.mark.parametrize("units", [slice(None), slice(2, 5)], ids=["whole", "cut from it"])
def test_a_text_among_the_references_is_attributed_without_its_work(hands, units):
    text = hands["A"].loc[1].iloc[units].sum()
    among, apart = mx.attribute(text, hands), mx.attribute(text, hands | {"A": hands["A"].drop(1)})
    pd.testing.assert_series_equal(among.probabilities, apart.probabilities)
    assert "which is left out" in among.summary()
    with pytest.warns(UserWarning, match="without their own works"):
        table = mx.attribution_table(text, hands)
    assert table.iloc[0, :4].tolist() == pytest.approx(apart.probabilities.tolist())
    with pytest.raises(ValueError, match="'A' has no other work"):
        mx.attribute(text, hands | {"A": hands["A"].loc[[1]]})


@pytest.mark.parametrize("units", [slice(None), slice(2, 5)], ids=["whole", "cut from it"])
def test_a_reference_entered_twice_counts_once(hands, units):
    text, once = hands["A"].loc[0].sum(), hands | {"A": hands["A"].drop(0)}
    twice = pd.concat([once["A"], hands["A"].loc[[1]].iloc[units].rename({1: "again"}, level=0)])
    with pytest.warns(UserWarning, match="same text twice.*'again'"):
        found = mx.attribute(text, once | {"A": twice})
    pd.testing.assert_series_equal(found.probabilities, mx.attribute(text, once).probabilities)


def test_a_result_pickled_before_use_gives_the_same_answers(hands):
    found = mx.attribute(hands["A"].loc[0].sum(), hands)
    pd.testing.assert_frame_equal(pickle.loads(pickle.dumps(found)).to_frame(), found.to_frame())


def test_a_text_that_fits_none_is_not_claimed_against_an_unlisted_author():
    papers = mx.datasets.federalist("most-frequent")
    references = {hand: papers.loc[hand] for hand in ("Hamilton", "Madison")}
    found = mx.attribute(papers.loc["Jay", 64], references, prior_other=1e-6)
    assert found.fits_none
    assert "against an unlisted" not in found.paragraph()
    assert "unlisted author against" not in found.paragraph()


@pytest.mark.parametrize("hands", [5, 100])
def test_a_stranger_is_noticed_however_long_the_list(hands):
    style, rng = style_of(150, 0), np.random.default_rng(0)
    works = works_of(style, np.arange(2 * hands + 12) // 2, 20_000, rng).reshape(-1, 2, 150)
    table = mx.attribution_table(works[hands:, 0], dict(enumerate(works[:hands])))
    assert table["other"].median() > 0.6
