"""The power calls under the model of style, against the tests themselves, run text by text."""

import joblib
import numpy as np
import pandas as pd
import pytest

import mixalot as mx
from mixalot.core.limits import LimitError
from mixalot.core.style.draws import new_work
from tests.styles import new_author

NOVELS = mx.datasets.population("english-novels")
WORDS, STYLE = list(NOVELS.words[:60]), NOVELS._style.restricted(np.arange(60))
POPULATIONS = pytest.mark.parametrize("population", [None, "english-novels"])


def hand(seed, works=4, units=4, tokens=1000):
    rng = np.random.default_rng(seed)
    author, sizes = new_author(STYLE, rng), np.full(units, tokens)
    drawn = [pd.DataFrame(new_work(STYLE, author, sizes, rng), columns=WORDS) for _ in range(works)]
    return pd.concat(dict(enumerate(drawn)), names=["work", "unit"])


def whole(works):
    return [(text.sum(), works.drop(name)) for name, text in works.groupby("work")]


def between(scores):
    """A threshold that the highest two of some scores pass."""
    return np.sort(scores)[-3:-1].mean()


@POPULATIONS
def test_blend_power_counts_the_odds_of_attribute_against_the_host(population):
    host, guest, options = hand(0), hand(1), {"population": population}
    # The guest's first work is the only one that is long enough to be planted.
    guest = guest.drop([(work, 3) for work in (1, 2, 3)])
    text, rest = whole(guest)[0]
    found = [mx.attribute(text, {0: own, 1: rest}, **options) for _, own in whole(host)]
    odds = [np.log10(a.probabilities.drop(0).sum() / a.probabilities[0]) for a in found]
    options |= {"share": 1, "threshold": between(odds), "draws": 4, "rng": 0}
    assert mx.blend_power({"A": host, "B": guest}, **options)["power"].item() == 0.5


def test_a_work_entered_twice_is_planted_once_and_never_scores_its_copy():
    host, options = hand(0), {"tokens": 2000, "threshold": -1, "draws": 16, "rng": 0}
    twice = pd.concat([host, host.rename(lambda work: work + 4, level="work")])
    with pytest.warns(UserWarning, match=r"references\['A'\] holds the same text twice") as said:
        table = mx.blend_power({"A": twice, "B": hand(1)}, **options)
    assert len(said) == 1
    pd.testing.assert_frame_equal(table, mx.blend_power({"A": host, "B": hand(1)}, **options))


@pytest.mark.parametrize("form", [pd.Series, list])
def test_an_alpha_for_each_word_follows_the_words_that_are_planted(form):
    units = hand(0, works=1, tokens=100).assign(unused=0)
    options = {"model": "independent", "threshold": -25, "draws": 20, "rng": 0}
    table = mx.segment_power(units, alpha=form(pd.Series(2, units.columns)), **options)
    pd.testing.assert_frame_equal(table, mx.segment_power(units, alpha=2, **options))


@POPULATIONS
def test_with_no_guest_the_score_is_the_bayes_factor_of_verify(population):
    host, options = hand(0), {"population": population}
    against = [-mx.verify(*pair, **options).log10_bayes_factor() for pair in whole(host)]
    options |= {"threshold": between(against), "draws": 4, "rng": 0}
    blend = mx.blend_power({"A": host}, share=[0, 1], **options)
    assert blend["false_alarms"].tolist() == [0.5, 0.5]
    assert blend["power"].iloc[0] == 0.5 < blend["power"].iloc[1]
    assert mx.verify_power(host, tokens=4000, **options)["false_alarms"].item() == 0.5


@POPULATIONS
def test_verify_power_counts_the_pvalues_of_verify(population):
    known, others, options = hand(0), hand(1), {"population": population}
    pvalues = [mx.verify(text, known, **options).pvalue for _, text in others.groupby("work")]
    table = mx.verify_power(known, others, tokens=4000, level=between(pvalues), draws=4, **options)
    assert table["power"].item() == 0.5


@POPULATIONS
@pytest.mark.parametrize("seed", range(3))
def test_segment_power_counts_odds_of_ten_to_one(population, seed):
    first, second = (hand(seed + i, works=1, tokens=400) for i in (0, 10))
    orders = [pd.concat(pair) for pair in [(first, second), (second, first)]]
    found = [mx.segment(units, population=population).n_segments[1] < 1 / 11 for units in orders]
    table = mx.segment_power(orders[0], {0: first, 1: second}, population=population, draws=2)
    assert table["power"].item() == np.mean(found)


@POPULATIONS
def test_drawn_authors_are_told_apart_more_often_in_longer_texts(population, strict_floats):
    options = {"tokens": [120, 24_000], "population": population, "draws": 12, "rng": 0}
    cuts = mx.segment_power(hand(0, works=1, units=12), **options)
    for table in cuts, mx.verify_power(hand(0, works=8, units=12), **options):
        assert table["power"].iloc[0] < 0.4 < 0.6 < table["power"].iloc[1]
        assert table["false_alarms"].max() < 0.3


def test_a_population_needs_only_the_lengths_of_the_units():
    table = mx.segment_power([2000] * 10, population=NOVELS, draws=5, rng=0)
    assert table["located"].item() > 0.5


def test_tokens_are_those_that_the_population_knows():
    units = hand(0, works=1).assign(notaword=50)
    table = mx.segment_power(units, population=NOVELS, draws=1, rng=0)
    assert table.index.tolist() == [((0, 1), 1, 4000)]


def test_profiles_drift_so_that_a_slight_seam_is_not_sure_to_be_found():
    rates = np.rint(1e8 * STYLE.rates)
    near = np.rint(rates * np.resize([1.01, 0.99], 60))
    profiles = {"A": mx.Profile.fixed(rates), "B": mx.Profile.fixed(near)}
    options = {"units": [10**6] * 10, "references": profiles, "draws": 10, "rng": 0}
    assert mx.segment_power(**options, model="independent", alpha=rates / 100)["power"].item() == 1
    assert mx.segment_power(**options)["power"].item() <= 0.2
    options = {"references": profiles, "share": 0.5, "tokens": 10**7, "draws": 10, "rng": 0}
    assert mx.blend_power(**options, model="fixed")["power"].item() == 1
    assert mx.blend_power(**options)["power"].item() <= 0.2


def test_the_papers_model_is_fooled_by_the_drift_of_drawn_authors():
    units = hand(0, works=1, units=10, tokens=500_000)
    table = mx.segment_power(units, model="independent", population=NOVELS, draws=5, rng=0)
    assert table["false_alarms"].item() > 0.5


def test_drawn_hands_can_be_sent_to_other_processes():
    def study(n_jobs):
        hands, options = {"A": mx.Profile.fixed(hand(0))}, {"draws": 4, "rng": 0, "n_jobs": n_jobs}
        return [
            mx.blend_power(hands, tokens=500, population=NOVELS, **options).to_dict(),
            mx.segment_power([500] * 4, hands, **options).to_dict(),
            mx.verify_power(hand(1), hands["A"], tokens=500, **options).to_dict(),
        ]

    with joblib.parallel_config(backend="multiprocessing"):
        assert study(2) == study(1)


def test_planted_texts_that_would_not_fit_in_memory_are_refused():
    with pytest.raises(LimitError, match="planted texts"):
        mx.segment_power([100] * 40_000, population=NOVELS)
