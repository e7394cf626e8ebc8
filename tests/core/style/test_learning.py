"""The fit, on counts drawn from a style whose terms are known."""

from dataclasses import replace

import numpy as np
import pytest

from mixalot.core.style.draws import new_work
from mixalot.core.style.held_out import cost, equal_error, folds
from mixalot.core.style.learning import centred, fitted, kinship_of, learnt, passages, sequence_of
from mixalot.core.style.terms import Style
from tests.styles import corpus, correlations, new_author, style_of, units_of, works_of, zipf


def drawn(style, works, units=10, tokens=2500):
    counts = corpus(style, works, units, tokens).to_numpy()
    return list(counts.reshape(sum(works), units, -1)), np.arange(len(works)).repeat(works)


def agreement(found, truth, term):
    """The correlation across the words of two styles' departures from the laws."""
    usual = getattr(Style.generic(truth.rates), term)
    return np.corrcoef([np.log(getattr(style, term) / usual) for style in (found, truth)])[0, 1]


@pytest.fixture(scope="module")
def fit():
    truth = style_of(80)
    return fitted(*drawn(truth, [3] * 60)), truth


@pytest.mark.parametrize("term", ["drift", "work", "author"])
def test_each_words_terms_are_recovered(fit, term):
    found, truth = fit
    assert agreement(found, truth, term) > 0.7
    assert np.median(getattr(found, term) / getattr(truth, term)) == pytest.approx(1, abs=0.35)


def test_the_terms_are_recovered_from_the_models_own_draws_in_uneven_units():
    truth, rng, authors = style_of(60), np.random.default_rng(0), np.arange(120) // 3
    rates = [new_author(truth, rng) for _ in range(40)]
    works = [new_work(truth, rates[i], rng.integers(200, 3000, 16), rng) for i in authors]
    found = fitted(works, authors)
    assert min(agreement(found, truth, term) for term in ("drift", "work", "author")) > 0.6


def test_the_rates_and_their_spreads_are_recovered(fit):
    found, truth = fit
    assert found.rates == pytest.approx(truth.rates, rel=0.25)
    assert agreement(found, truth, "spreads") > 0.8
    assert found.anchored


@pytest.mark.parametrize("loadings", ["loadings", "inner_loadings"])
def test_the_correlations_are_recovered_and_never_overstated(fit, loadings):
    above = np.triu_indices(80, 1)
    found, truth = (correlations(getattr(style, loadings))[above] for style in fit)
    assert np.corrcoef(found, truth)[0, 1] > 0.8
    assert 0.1 < found @ truth / (truth @ truth) < 1


def test_whole_works_alone_show_the_correlations():
    truth, above = style_of(80), np.triu_indices(80, 1)
    for authors in (np.arange(150), np.arange(150) // 50):
        totals = works_of(truth, authors, 50_000, np.random.default_rng(0))
        found = correlations(fitted(list(totals[:, None]), authors).loadings)[above]
        assert np.corrcoef(found, correlations(truth.loadings)[above])[0, 1] > 0.7


@pytest.mark.parametrize("term", ["drift", "work", "author"])
def test_a_term_far_larger_than_the_laws_expect_is_learnt(term):
    truth = style_of(60, 0, uneven=0)
    truth = replace(truth, **{term: 4 * getattr(truth, term)})
    found = fitted(*drawn(truth, [3] * 30))
    assert np.median(getattr(found, term) / getattr(truth, term)) == pytest.approx(1, abs=0.35)


def test_texts_in_question_show_which_words_vary_and_no_correlations():
    truth, rng = style_of(80, uneven=1.2), np.random.default_rng(0)
    counts = works_of(truth, np.arange(40), 20_000, rng)
    found = learnt(centred(None, counts), list(counts[:, None]))
    assert agreement(found, truth, "author") > 0.5
    within = sequence_of(None, units_of(truth, [0] * 48, 3000, rng, contrast=0)).style
    assert agreement(within, truth, "drift") > 0.6
    assert not found.loadings.any()
    assert not within.loadings.any()


def test_a_word_that_drifts_in_a_text_is_trusted_less_between_texts():
    truth = style_of(80, 0, uneven=0)
    truth = replace(truth, drift=truth.drift * np.where(np.arange(80) == 9, 30, 1))
    units = units_of(truth, [0] * 48, 3000, np.random.default_rng(0), contrast=0)
    found = sequence_of(None, units).style
    assert (found.work / Style.generic(found.rates).work).argmax() == 9


def test_a_suited_population_keeps_its_rates_and_terms():
    style = style_of(40)
    counts = works_of(style, np.arange(10), 5000, np.random.default_rng(0))
    assert centred(style, counts) is style
    assert kinship_of(style, counts).offsets is not None
    assert kinship_of(replace(style, anchored=False), counts).offsets is None


def test_one_huge_work_does_not_set_the_rates():
    rates = zipf(20)
    found = centred(None, np.rint([*[10_000 * rates] * 9, 10**9 * rates[::-1]])).rates
    assert found == pytest.approx(0.9 * rates + 0.1 * rates[::-1], rel=0.2)


@pytest.mark.parametrize("number", [1, 4, 100])
def test_passages_keep_every_token_in_order(number):
    found = passages(np.eye(12, dtype=int) * 5, number)
    assert np.array_equal(found, 5 * np.eye(min(number, 12)).repeat(12 // min(number, 12), axis=1))


def test_folds_keep_each_authors_works_together():
    authors = np.array([0, 1, 1, 2, 3, 3, 3, 4, 1, 5])
    marked = np.array(list(folds(authors, 3)))
    assert (marked.sum(axis=0) == 1).all()
    assert sorted(a for out in marked for a in set(authors[out])) == list(range(6))


def test_the_cost_of_odds_and_the_equal_error_rate_by_hand():
    truth = np.array([True, True, False, False, False, False])
    assert cost(np.zeros(6), truth) == pytest.approx(1)
    assert cost(np.where(truth, 1, -1) * np.log(3), truth) == pytest.approx(np.log2(4 / 3))
    assert equal_error(np.array([9, 8, 1, 2, 3, 4.0]), truth) == 0
    assert equal_error(np.array([9, 0, 1, 2, 3, 4.0]), truth) == 0.5
