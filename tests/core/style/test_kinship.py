import itertools
from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import spearmanr

from mixalot.core.style import kinship as module
from mixalot.core.style.held_out import cost
from mixalot.core.style.kinship import SCATTERS, Kinship
from tests.core.style.oracles import written_out
from tests.styles import moved, style_of, works_of

GROUPS = np.array([[1, 1, 0, 0, 0], [0, 1, 0, 0, 1], [1, 0, 1, 1, 0], [1, 1, 1, 1, 1]], float)


@pytest.fixture(params=[True, False], ids=["population", "generic"])
def kinship(request):
    style, rng = style_of(anchored=request.param), np.random.default_rng(0)
    return Kinship.of(style, works_of(style, [0, 0, 0, 1, 2], [300, 900, 20_000, 2000, 50], rng))


def whole_gaussian(kinship, group, scatter, amount):
    """The squares and log determinant of all the texts, less the terms that no claim moves."""
    squares = log_det = 0
    for c, axes in enumerate(kinship.classes.members):
        author, excess, sampling = kinship.author[c], kinship.excess[:, c], kinship.sampling[:, c]
        usual = np.prod(excess) ** (1 / len(excess))
        own = (author + usual) * author / (author + usual * np.exp(scatter))
        within = excess + (author - own) * (1 if own < author else excess / usual) + sampling
        apart = (author + excess + sampling) / kinship.weights
        covariance = own * np.outer(group, group) + np.diag(np.where(group, within, apart))
        offset = None if amount is None else np.exp(amount) * (author + usual)
        part, determinant = written_out(kinship.y[:, axes], covariance, offset)
        shared = np.log(apart[group == 0]).sum() + np.log(offset or 1)
        squares, log_det = (
            squares + part,
            log_det + kinship.classes.sizes[c] * (determinant - shared),
        )
    return squares, log_det


def test_groups_equal_the_whole_gaussian(kinship):
    assert len(kinship.classes.members) > 1
    amounts = [None] if kinship.offsets is None else kinship.offsets
    expected = [whole_gaussian(kinship, *c) for c in itertools.product(GROUPS, SCATTERS, amounts)]
    found = np.stack(kinship.gaussians(kinship.groups(GROUPS)), axis=-1)
    assert found.reshape(-1, 2) == pytest.approx(np.array(expected), rel=1e-9)


def test_pairs_equal_the_whole_gaussian(kinship):
    first, second = np.array([0, 3]), np.array([4, 1, 2])
    groups = [np.eye(5)[i] + np.eye(5)[j] for i in first for j in second]
    amounts = [None] if kinship.offsets is None else kinship.offsets
    expected = [whole_gaussian(kinship, *c) for c in itertools.product(groups, SCATTERS, amounts)]
    found = np.stack(kinship.gaussians(kinship.pairs(first, second)), axis=-1)
    assert found.reshape(-1, 2) == pytest.approx(np.array(expected), rel=1e-9)
    assert kinship.pair_factors(first, second).ravel() == pytest.approx(
        kinship.group_factors(np.array(groups))
    )


def test_a_text_alone_has_no_factor(kinship):
    assert not kinship.group_factors(np.vstack([np.eye(5), np.zeros(5)])).any()


def test_batches_change_nothing(kinship, monkeypatch):
    texts = np.arange(5)
    pairs, groups = kinship.pair_factors(texts, texts), kinship.group_factors(GROUPS)
    monkeypatch.setattr(module, "_CELLS_AT_ONCE", 7)
    monkeypatch.setattr(module, "_PAIRS_AT_ONCE", 3)
    assert kinship.pair_factors(texts, texts) == pytest.approx(pairs)
    assert kinship.group_factors(GROUPS) == pytest.approx(groups)


def pair_cost(style, counts, authors):
    texts, above = np.arange(len(authors)), np.triu_indices(len(authors), 1)
    factors = Kinship.of(style, counts).pair_factors(texts, texts)
    return cost(factors[above], (authors == authors[:, None])[above])


def test_known_correlations_sharpen_the_odds():
    style, authors = style_of(60), np.arange(60) // 3
    counts = works_of(style, authors, 20_000, np.random.default_rng(0))
    blind = replace(style, loadings=np.zeros((60, 0)))
    assert pair_cost(style, counts, authors) < 0.7 * pair_cost(blind, counts, authors)


def test_an_edition_that_all_the_texts_share_is_not_taken_for_an_author():
    style, rng, authors = style_of(100, 0), np.random.default_rng(0), np.arange(24) // 2
    edition = replace(style, rates=moved(style, style.rates, 2 * style.author, rng))
    assert pair_cost(style, works_of(edition, authors, 10_000, rng), authors) < 0.5


def test_dependent_words_prove_less():
    style = style_of(200, 0)
    counts = works_of(style, [0, 0, 1, 2, 3, 4], 20_000, np.random.default_rng(0))
    free, tied = (
        Kinship.of(replace(style, calibration=known), counts).pair_factors(np.r_[0], np.r_[1])
        for known in (style.calibration._replace(dependence=log) for log in (-20, -3))
    )
    assert 0 < tied < free / 2


def test_a_text_that_varies_more_in_every_word_is_scaled_back():
    style, rng = style_of(400, 0, uneven=0), np.random.default_rng(0)
    counts = works_of(style, np.arange(12), 50_000, rng)
    counts[0] = works_of(replace(style, author=4 * style.author), [0], 50_000, rng)[0]

    def excess(spread):
        known = style.calibration._replace(text_spread=spread)
        squares = (Kinship.of(replace(style, calibration=known), counts).y ** 2).sum(axis=1)
        return squares[0] / squares[1:].mean()

    assert excess(2) < 1.15 < 1.3 < excess(-20)


@pytest.mark.parametrize("term", ["work", "drift"])
def test_one_authors_works_scatter_as_their_variances_say(term):
    style = style_of(100, 0, uneven=0)
    slight = {name: getattr(style, name) / 100 for name in {"author", "work", "drift"} - {term}}
    style = replace(style, **slight, spreads=getattr(style, term) / style.rates / 4)
    found = Kinship.of(style, works_of(style, [0] * 60, 20_000, np.random.default_rng(0)))
    expected = (found.excess + found.sampling)[0] @ found.classes.sizes
    assert found.y.var(axis=0, ddof=1).sum() == pytest.approx(expected, rel=0.2)


def test_an_author_of_all_the_texts_does_not_pass_for_their_offset():
    style, rng = style_of(200, 0), np.random.default_rng(0)
    one, many = (
        Kinship.of(style, works_of(style, authors, 20_000, rng))
        for authors in ([0] * 12, range(12))
    )
    assert one.weights.sum() < 4 < 11 < many.weights.sum()
    assert one.group_factors(np.ones((1, 12))) > 2


def test_a_school_weakens_every_factor_but_keeps_their_order():
    style, rng = style_of(150, 0, anchored=False), np.random.default_rng(0)
    plain = Kinship.of(style, works_of(style, np.arange(18) // 3, 20_000, rng))
    wary = replace(plain, calibration=plain.calibration._replace(school=0.2))
    texts, above = np.arange(18), np.triu_indices(18, 1)
    before, after = (each.pair_factors(texts, texts)[above] for each in (plain, wary))
    assert (after < before - 0.5)[before > 5].all()
    assert (after > 1)[before > 5].all()
    assert spearmanr(before, after).statistic > 0.99
    assert after[before < 0] == pytest.approx(before[before < 0], abs=0.25)
    members = np.repeat(np.eye(6), 3, axis=1)
    assert wary.group_factors(members) == pytest.approx(plain.group_factors(members))
