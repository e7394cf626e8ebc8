import joblib
import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import mixalot as mx

pytestmark = pytest.mark.usefixtures("strict_floats")

RNG = np.random.default_rng(0)
RATES = RNG.dirichlet(np.full(6, 5), 3)


def works(hand, n):
    counts = RNG.multinomial(300, RNG.dirichlet(80 * RATES[hand], n))
    return pd.DataFrame(counts, pd.Index(range(n, 0, -1), name="work"), list("abcdef"))


REFERENCES = {"A": works(0, 4), "B": works(1, 3), "C": works(2, 3)}
PAIR = {hand: REFERENCES[hand] for hand in "AB"}


def row_of(text, profiles, confidence=0.9, **options):
    result = mx.blend(text, profiles, **options)
    share = result.share("A")
    factor = min(result.log10_bayes_factor("A", rival) for rival in result.hands[1:])
    numbers = share.mean(), share.std(), *share.interval(confidence), result.log10_gain
    return pytest.approx([*numbers, factor, result.evidence.log10, text.sum()], rel=1e-11, abs=1e-9)


@pytest.mark.parametrize("make", [mx.Profile.fixed, mx.Profile.hierarchical])
@pytest.mark.parametrize("references", [PAIR, REFERENCES])
def test_each_row_is_that_texts_blend(make, references):
    profiles = {hand: make(counts) for hand, counts in references.items()}
    texts = works(1, 4) // 5
    table = mx.share_table(texts, profiles, prior=2, confidence=0.5)
    assert table.index.equals(texts.index)
    for work, text in texts.iterrows():
        assert table.loc[work].tolist() == row_of(text, profiles, 0.5, prior=2)


def test_texts_of_wildly_different_lengths_share_a_table():
    profiles = {hand: mx.Profile.fixed(counts) for hand, counts in PAIR.items()}
    shares = RNG.uniform(-0.02, 1.02, (1800, 1))
    rates = shares * profiles["A"].rates.to_numpy() + (1 - shares) * profiles["B"].rates.to_numpy()
    texts = RNG.multinomial(np.geomspace(1, 1e8, 1800).astype(int), rates)
    table = mx.share_table(sparse.csr_matrix(texts), profiles)
    for row in range(0, 1800, 89):
        assert table.loc[row].tolist() == row_of(texts[row], profiles)


def test_a_text_with_no_listed_word_is_named_and_not_scored():
    texts = works(0, 3).rename({2: "Latin"}).mul([1, 0, 1], axis=0)
    profiles = {hand: mx.Profile.fixed(counts) for hand, counts in PAIR.items()}
    with pytest.warns(UserWarning, match="No listed word occurs in 'Latin'"):
        table = mx.share_table(texts, profiles)
    assert table["log10_gain"].isna().tolist() == [False, True, False]


@pytest.mark.parametrize("model", ["fixed", "hierarchical"])
def test_each_work_is_left_out_of_its_own_profile(model):
    make = getattr(mx.Profile, model)
    table = mx.leave_one_out(PAIR, model=model)
    assert table.index.names == ["hand", "work"]
    assert table.loc["B"].index.equals(PAIR["B"].index)
    for (hand, work), row in table.iterrows():
        profiles = {h: make(c.drop(work) if h == hand else c) for h, c in PAIR.items()}
        assert row.tolist() == row_of(PAIR[hand].loc[work], profiles)


def test_a_word_in_one_work_alone_leaves_with_it():
    references = {"A": [[5, 3, 2], [6, 4, 0], [7, 1, 0]], "B": [[0, 9, 1], [0, 7, 4]]}
    table = mx.leave_one_out(references, pseudocount=0)
    profiles = {"A": mx.Profile.fixed([13, 5, 0], 0), "B": mx.Profile.fixed([0, 16, 5], 0)}
    expected = mx.share_table([[5, 3, 2]], profiles).iloc[0].tolist()
    assert table.iloc[0].tolist() == pytest.approx(expected, abs=1e-9, nan_ok=True)
    with pytest.raises(ValueError, match="No profile can produce 2"):
        mx.leave_one_out(references | {"B": [[1, 9, 0], [1, 7, 0]]}, pseudocount=0)


def test_words_that_are_numbers_keep_their_columns():
    numbered = {hand: c.set_axis([5, 3, 0, 1, 2, 4], axis=1) for hand, c in PAIR.items()}
    pd.testing.assert_frame_equal(mx.leave_one_out(numbered), mx.leave_one_out(PAIR))


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_joblibs_multiprocessing_back_end_gives_the_same_table():
    with joblib.parallel_config("multiprocessing"):
        found = mx.ceiling(PAIR, model="hierarchical", n_jobs=2)
    expected = mx.ceiling(PAIR, model="hierarchical")
    pd.testing.assert_frame_equal(found.to_frame(), expected.to_frame())


def test_the_units_of_a_work_are_left_out_together():
    halves = {0: PAIR["A"] // 2, 1: PAIR["A"] - PAIR["A"] // 2}
    units = pd.concat(halves, names=["unit"]).swaplevel()
    pd.testing.assert_frame_equal(mx.leave_one_out(PAIR | {"A": units}), mx.leave_one_out(PAIR))


def test_references_may_be_labelled_differently():
    mixed = {"A": pd.concat({"Austen": PAIR["A"]}, names=["author"]), "B": PAIR["B"].to_numpy()}
    table = mx.leave_one_out(mixed)
    assert table.to_numpy() == pytest.approx(mx.leave_one_out(PAIR).to_numpy())
    assert len(table.loc["A"]) == 4


def test_too_few_works_are_refused():
    with pytest.raises(ValueError, match=r"references\['B'\] has too few works.*at least 3"):
        mx.leave_one_out(PAIR | {"B": PAIR["B"].head(2)}, model="hierarchical")
