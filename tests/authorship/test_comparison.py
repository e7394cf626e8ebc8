import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import mixalot as mx
from mixalot.core.style.held_out import cost
from tests.styles import corpus, moved, style_of, works_of

pytestmark = pytest.mark.usefixtures("strict_floats")
AUTHORS = np.arange(30) // 3


@pytest.fixture(scope="module")
def texts():
    counts = works_of(style_of(100, 0), AUTHORS, 5000, np.random.default_rng(0))
    return pd.DataFrame(counts.astype(int)).add_prefix("w").rename("t{}".format)


@pytest.mark.parametrize(
    ("tokens", "most"), [(100, 1), (1000, 0.7), (30_000, 0.2), ([300, 3000, 100_000] * 10, 0.7)]
)
def test_the_odds_are_worth_stating_and_seldom_sure_and_wrong(tokens, most):
    counts = works_of(style_of(150, 0), AUTHORS, tokens, np.random.default_rng(0))
    above = np.triu_indices(30, 1)
    found, same = mx.compare(counts).to_numpy()[above], (AUTHORS[:, None] == AUTHORS)[above]
    with np.errstate(under="ignore"):
        assert cost(found * np.log(10), same) < most
    assert np.mean(np.where(same, -found, found) > 2) <= 0.01


def test_texts_of_one_length_are_not_taken_for_kin():
    tokens = np.resize([150, 50_000], 20)
    counts = works_of(style_of(300, 0), np.arange(20), tokens, np.random.default_rng(0))
    short = mx.compare(counts).to_numpy()[::2, ::2]
    assert short[np.triu_indices(10, 1)].mean() < 0.1


def test_the_table_is_symmetric_and_two_sides_give_its_blocks(texts):
    found = mx.compare(texts)
    pd.testing.assert_frame_equal(found, found.T)
    pd.testing.assert_frame_equal(mx.compare(texts[:7], texts[7:]), found.iloc[:7, 7:])
    pd.testing.assert_frame_equal(mx.compare(texts[:7], texts), found[:7])
    assert mx.compare(texts.iloc[0], texts[1:]).iloc[0].tolist() == pytest.approx(found.iloc[0, 1:])


def test_order_layout_and_unused_words_change_nothing(texts):
    expected = mx.compare(texts)
    turned = texts.assign(unused=0).iloc[::-1, ::-1]
    pd.testing.assert_frame_equal(mx.compare(turned).iloc[::-1, ::-1], expected)
    pd.testing.assert_frame_equal(mx.compare(texts, texts.iloc[:, ::-1]), expected)
    assert mx.compare(sparse.csr_array(texts)).to_numpy() == pytest.approx(expected.to_numpy())


def test_a_text_entered_twice_counts_once(texts):
    found = mx.compare(pd.concat([texts, texts[:5].add_suffix(" again", axis=0)]))
    pd.testing.assert_frame_equal(found.iloc[:30, :30], mx.compare(texts))
    assert not found.loc["t0", "t0 again"] <= 2


def test_a_text_cut_from_another_leaves_the_other_pairs():
    table = corpus(style_of(100, 0), [2] * 6)
    works = table.groupby(["author", "work"]).sum().to_numpy()
    plain, cut = mx.compare(works), mx.compare([*works, table[:6].sum().to_numpy()])
    assert cut.iloc[0, 12] > 2
    above = np.triu_indices(12, 1)
    assert cut.to_numpy()[above] == pytest.approx(plain.to_numpy()[above], rel=0.4, abs=0.5)


def test_an_empty_text_is_named_and_has_no_factors(texts):
    with pytest.warns(UserWarning, match="'blank'"):
        found = mx.compare(pd.concat([(0 * texts[:1]).set_axis(["blank"]), texts]))
    assert found["blank"].isna().all()
    assert found.loc["blank"].isna().all()
    pd.testing.assert_frame_equal(found.iloc[1:, 1:], mx.compare(texts))


def test_bad_input_is_refused_with_a_remedy(texts):
    with pytest.raises(ValueError, match="'w0'"):
        mx.compare(texts, texts.drop(columns="w0"))
    with pytest.raises(ValueError, match="nothing to compare"):
        mx.compare(texts, 0 * texts)
    with pytest.raises(TypeError, match=r"Population\.fit"):
        mx.compare(texts, population=texts)
    with pytest.raises(ValueError, match="'english-novels'"):
        mx.compare(texts, population="novels")


def test_short_texts_that_agree_by_chance_are_not_one_text():
    found = mx.compare([[1, 0, 0], [1, 0, 0], [5, 3, 9], [2, 8, 1]])
    assert abs(found.loc[0, 1]) < 1


def test_a_copy_is_known_on_a_short_list_where_chance_is_ruled_out(texts):
    short = texts.iloc[:6, :12]
    found = mx.compare(pd.concat([short, short[:1].set_axis(["again"])]))
    assert found.loc["t0", "again"] == np.inf
    pd.testing.assert_frame_equal(found.iloc[:6, :6], mx.compare(short))


def test_with_no_population_authors_of_one_period_are_seldom_surely_one():
    """Five periods of two authors each, which lie further apart than their authors do."""
    style, rng = style_of(300, 0), np.random.default_rng(0)
    periods = moved(style, np.tile(style.rates, (5, 1)), style.author, rng)
    authors = moved(style, periods.repeat(2, axis=0), style.author / 2, rng)
    works = moved(style, authors.repeat(3, axis=0), style.work, rng)
    found, same = mx.compare(rng.multinomial(20_000, works)).to_numpy(), AUTHORS[:, None] == AUTHORS
    assert np.mean(found[~same] > 2) <= 0.01
    assert np.median(found[same & np.isfinite(found)]) > 1.5
