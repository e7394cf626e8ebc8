import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import mixalot as mx
from tests.checks import AWKWARD, assert_presentable
from tests.styles import corpus, style_of, works_of

RATES = 1 / np.arange(1, 31) / (1 / np.arange(1, 31)).sum()


@pytest.fixture(scope="module")
def papers():
    return mx.datasets.federalist("mosteller-wallace")


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def in_units(works):
    frames = [pd.DataFrame(work) for work in works]
    return pd.concat(frames, keys=range(len(frames)), names=["work", "unit"])


def rejected(texts, references):
    return [
        mx.verify(text, references.drop(work, errors="ignore")).pvalue < 0.05
        for work, text in texts.iterrows()
    ]


@pytest.mark.xfail(
    strict=True, reason="5 of the 70 are rejected at the 5% level, and this allows 4."
)
def test_an_authors_own_papers_are_seldom_rejected(papers):
    own = [rejected(papers.loc[name], papers.loc[name]) for name in ("Hamilton", "Madison", "Jay")]
    assert np.concatenate(own).mean() <= 0.07


def test_madison_and_jay_are_rejected_as_hamilton(papers):
    assert np.mean(rejected(papers.loc["Madison"], papers.loc["Hamilton"])) >= 0.6
    assert all(rejected(papers.loc["Jay"], papers.loc["Hamilton"]))


@pytest.mark.parametrize(("text_tokens", "work_tokens"), [(200, 5000), (1000, 1000), (9000, 500)])
def test_the_level_holds_whichever_is_longer(rng, text_tokens, work_tokens):
    pvalues = []
    for _ in range(120):
        text, *works = rng.multinomial(
            [text_tokens] + [work_tokens] * 5, rng.dirichlet(500 * RATES, 6)
        )
        pvalues.append(mx.verify(text, works).pvalue)
    assert np.mean(np.array(pvalues) < 0.05) <= 0.09


def test_seven_works_can_give_a_pvalue_far_below_an_eighth(rng):
    found = mx.verify(rng.multinomial(2000, RATES[::-1]), rng.multinomial(2000, RATES, size=7))
    lower, upper = found.interval()
    assert found.pvalue < 1e-4
    assert found.n_works == 7
    assert 0 < lower < found.interval(0.5)[0] < found.z < upper


def test_units_count_as_their_works_and_strange_ones_are_pointed_out(rng):
    references = in_units(rng.multinomial(300, RATES, size=(4, 50)))
    text = rng.multinomial(300, [RATES] * 180 + [RATES[::-1]] * 20)
    found = mx.verify(text, references)
    assert found.n_works == 4
    assert found.units[180:].min() > 99
    assert found.units[:180].mean() == pytest.approx(50, abs=8)
    assert found.beyond.tolist() == pytest.approx([0.19, 0.145, 0.11], abs=0.05)


def test_vectors_are_compared_by_direction(rng):
    author, stranger = rng.normal(size=(2, 16))
    works = author + 0.2 * rng.normal(size=(7, 1, 16)) + rng.normal(size=(7, 40, 16))
    references = in_units(works[1:])
    own = mx.verify(works[0], references)
    assert own.pvalue > 0.05
    assert mx.verify(works[0] - author + stranger, references).pvalue < 0.001
    as_sparse = mx.verify(sparse.csr_array(works[0]), references)
    assert as_sparse.pvalue == pytest.approx(own.pvalue)
    rescaled = works[0] * np.geomspace(1e-200, 1e200, 40)[:, None]
    assert mx.verify(rescaled, references, distance="cosine").pvalue == pytest.approx(own.pvalue)


def test_the_order_of_words_and_works_and_unused_words_do_not_matter(papers, strict_floats):
    text, references = papers.loc["disputed", 55], papers.loc["Madison"]
    expected = mx.verify(text, references)
    padded = papers.assign(never=0)
    found = mx.verify(padded.loc["disputed", 55][::-1], padded.loc["Madison"][::-1])
    assert found.pvalue == pytest.approx(expected.pvalue)
    pd.testing.assert_series_equal(found.works[::-1], expected.works)
    as_sparse = mx.verify(text.to_numpy(), sparse.csr_array(references.to_numpy()))
    assert as_sparse.pvalue == pytest.approx(expected.pvalue)


def test_many_works_are_left_out_in_groups(rng):
    works = rng.multinomial(600, RATES, size=400)
    works[123] = rng.multinomial(600, RATES[::-1])
    found = mx.verify(works[0], works[1:])
    assert (found.n_works, found.works.idxmax()) == (399, 122)


def test_the_result_is_presentable(rng, strict_floats):
    references = pd.DataFrame(rng.multinomial(500, RATES, size=3), index=[AWKWARD, "b", "c"])
    text = pd.DataFrame(rng.multinomial(200, RATES, size=2), index=[AWKWARD, "b"])
    assert_presentable(mx.verify(text, references))


def test_empty_rows_are_named_and_not_scored(rng):
    works = rng.multinomial(500, RATES, size=5)
    expected = mx.verify(works[0], works[1:]).pvalue
    with pytest.warns(UserWarning, match="No listed word occurs in 4"):
        assert mx.verify(works[0], [*works[1:], 0 * works[0]]).pvalue == expected
    with pytest.warns(UserWarning, match="No listed word occurs in 0"):
        found = mx.verify([0 * works[0], works[0]], works[1:])
    assert found.pvalue == expected
    assert found.units.isna().tolist() == [True, False]


@pytest.mark.parametrize(
    ("text", "references", "message"),
    [
        ([0.1, 0.2], [[0.3, -0.4]], "at least two works"),
        ([1, 2], pd.DataFrame([[0.3, -0.4], [4, 3]]).rename_axis("unit"), "at least two works"),
        ([0, 0], [[3, 4], [4, 3]], "No listed word occurs in text"),
        ([1, 2], [[0, 0], [0, 0]], "No listed word occurs in references"),
        ([1, 0], [[3, 0], [4, 0]], "Only one word"),
        ([1, 2, 3], [[3, 4], [4, 3]], "3 words"),
        ([0.4, 0.6], [[0.3, 0.7], [0.5, 0.5]], "raw counts.*distance='cosine'"),
        ([1, 2], [[3, -4], [4, 3]], "negative count"),
        ([0.0, 0.0], [[0.3, -0.7], [0.5, 0.5]], "no direction"),
        ([0.1, 0.2], [[0.3, -0.7], [np.nan, 0.5]], "no direction"),
        (pd.DataFrame([[1, 2], [2, 1]]).rename_axis("work"), [[3, 4], [4, 3]], "holds 2 works"),
    ],
)
def test_bad_input_is_explained(text, references, message):
    with pytest.raises(ValueError, match=message):
        mx.verify(text, references)


def test_a_text_among_the_references_is_tested_against_the_others():
    letters = mx.datasets.paul("function-words").loc["Paul"]
    text = letters.loc["Galatians"]
    among, apart = mx.verify(text, letters), mx.verify(text, letters.drop("Galatians"))
    pd.testing.assert_frame_equal(among.to_frame(), apart.to_frame())
    assert "'Galatians', which is left out" in among.summary()
    assert "left out" not in apart.summary()


@pytest.mark.parametrize("works", [1, 2, 5])
def test_the_factor_tells_the_author_from_strangers(rng, works):
    factors = []
    for _ in range(12):
        *references, own, other = works_of(style_of(150, 0), [0] * (works + 1) + [1], 10_000, rng)
        factors.append([mx.verify(text, references).log10_bayes_factor() for text in (own, other)])
    own, other = np.transpose(factors)
    assert np.mean(own > 0) >= 0.8
    assert np.mean(other < 0) >= 0.8


def test_with_one_work_the_factor_is_that_of_compare(rng, strict_floats):
    text, work = works_of(style_of(80), [0, 0], [900, 7000], rng)
    found = mx.verify(text, work)
    assert found.log10_bayes_factor() == pytest.approx(mx.compare(text, work).iloc[0, 0])
    assert (found.n_works, 0 < found.pvalue < 1) == (1, True)
    assert_presentable(found)


def test_vectors_have_no_factor_and_take_no_population(rng):
    text, *works = rng.normal(size=(4, 8))
    with pytest.raises(ValueError, match="no Bayes factor"):
        mx.verify(text, works).log10_bayes_factor()
    with pytest.raises(ValueError, match="not vectors"):
        mx.verify(text, works, population="english-novels")


@pytest.mark.parametrize("units", [slice(None), slice(2, 5)], ids=["whole", "cut from it"])
def test_repeated_works_count_once(units):
    works = corpus(style_of(100), [4]).loc["a0"]
    text, rest = works.loc[0].iloc[units], works.drop(0)
    expected = mx.verify(text, rest).to_frame()
    pd.testing.assert_frame_equal(mx.verify(text, works).to_frame(), expected)
    twice = pd.concat([rest, works.loc[[1]].iloc[units].rename({1: "again"}, level=0)])
    with pytest.warns(UserWarning, match="same text twice.*'again'"):
        pd.testing.assert_frame_equal(mx.verify(text, twice).to_frame(), expected)
    with pytest.raises(ValueError, match="no other work"):
        mx.verify(text, works.loc[[0]])
