from dataclasses import replace

import numpy as np
import pytest
from scipy.special import expit, logsumexp

from mixalot.core.style.amounts import log_likelihood, log_masses
from mixalot.core.style.candidates import LIKENESSES, STRANGERS, Authors, Candidates
from mixalot.core.style.kinship import OFFSETS
from mixalot.core.style.terms import Classes
from tests.styles import moved, style_of, works_of

HANDS, TOKENS = np.array([0, 1, 0, 2, 1, 0]), [4000, 900, 30_000, 2000, 7000, 100]


def conditioned(style, unit, totals, offsets):
    """Condition the joint Gaussian of the levels, the offset and the works, an axis at a time."""
    y, found = style.whitened(style.place(totals) / np.sqrt(unit)), []
    noise = (style.work + style.noise(totals.sum(axis=1))) / unit
    for axis, (author, offset) in enumerate(zip(style.author / unit, offsets, strict=True)):
        # The three hands, a stranger, and the offset itself.
        prior = offset + np.diag([author] * 4 + [0])
        gain = prior[:, HANDS] @ np.linalg.inv(
            prior[np.ix_(HANDS, HANDS)] + np.diag(noise[:, axis])
        )
        found.append([gain @ y[:, axis], np.diag(prior - gain @ prior[HANDS])])
    means, variances = np.transpose(found, (1, 2, 0))
    return np.vstack([means[:3], variances[:3], means[4], variances[3]])


def test_authors_with_no_population_equal_the_whole_gaussian():
    style = style_of(anchored=False)
    totals, unit = works_of(style, HANDS, TOKENS, np.random.default_rng(0)), style.noise(500)
    expected = conditioned(style, unit, totals, np.full(12, 1e5))
    assert np.vstack(Authors.of(style, unit, totals, HANDS)) == pytest.approx(expected, abs=1e-4)


def test_authors_equal_the_whole_gaussian_at_an_offset_that_grows_with_the_true_one():
    style, amounts = style_of(60), []
    unit = style.noise(500)
    for shift in (0, 6):
        rng = np.random.default_rng(0)
        edition = replace(style, rates=moved(style, style.rates, shift * style.author, rng))
        totals = works_of(edition, HANDS, TOKENS, rng)
        found, usual = np.vstack(Authors.of(style, unit, totals, HANDS)), style.author + style.work
        (amount,) = (
            amount
            for amount in OFFSETS
            if np.allclose(found, conditioned(style, unit, totals, np.exp(amount) * usual / unit))
        )
        amounts.append(amount)
    assert amounts[0] < -1 < amounts[1]


@pytest.fixture
def case():
    style = style_of(40)
    style = replace(style, calibration=style.calibration._replace(dependence=-50))
    *totals, text = works_of(style, [*HANDS, 1], [*TOKENS, 3000], np.random.default_rng(0))
    return style, np.array(totals), text


@pytest.mark.parametrize("school", [0, 0.3])
def test_hands_pairs_and_a_stranger_equal_their_gaussians_word_by_word(case, school, monkeypatch):
    def singly(freedom, *keys):
        return Classes(list(np.arange(len(freedom))[:, None]), freedom)

    monkeypatch.setattr(Classes, "of", singly)
    style, totals, text = case
    style = replace(style, calibration=style.calibration._replace(school=school))
    candidates, known = Candidates.of(style, totals, HANDS, 2048), style.calibration
    unit, (means, doubts, centre, stranger) = candidates.unit, candidates.authors
    y = style.whitened(style.place(text[None]) / np.sqrt(unit))[0] - centre

    def fit(mean, variances):
        squares, log_det = ((y - mean) ** 2 / variances).sum(), np.log(variances) @ style.freedom
        spread = known._replace(scale_spread=known.misfit_spread)
        return log_likelihood(squares, log_det, style.freedom.sum(), 1, 0, spread)

    def written(shares, likeness=known.likeness):
        parts = shares > 0
        noise = shares[parts] ** 2 @ style.noise(3000 * shares[parts]) / unit
        variances = noise + shares**2 @ (style.work / unit + doubts)
        shown = shares**2 @ (stranger - doubts).clip(min=0)
        fits = [
            fit(like * shares @ (means - centre), variances + max(1 - like**2, 0) * shown)
            for like in LIKENESSES
        ]
        return logsumexp(fits + log_masses(LIKENESSES, np.exp(likeness), known.likeness_spread))

    usual = (style.work + style.noise(3000)) / unit + doubts.min(axis=0) / 3
    sharing = [expit(offset) * (means - centre).mean(axis=0) for offset in OFFSETS]
    fits = [
        [fit(mean, usual + np.exp(amount) * stranger) for amount in STRANGERS] for mean in sharing
    ]
    fits += log_masses(STRANGERS, known.stranger, known.stranger_spread)
    unrelated = logsumexp(fits + log_masses(OFFSETS, known.offset, known.offset_spread)[:, None])
    reading, shares, hands = candidates.read(text), np.array([0, 0.2, 0.5, 1]), np.eye(3)
    alone, unlisted = candidates.alone(reading)
    related = [written(hand, known.school_likeness) for hand in hands]
    apart = (1 - school) ** 3
    other = logsumexp([unrelated, *related], b=[apart, *[(1 - apart) / 3] * 3])
    odds = [np.exp(written(hand) - other) + np.exp(unrelated - other) / 300 for hand in hands]
    assert np.exp(alone - unlisted) == pytest.approx(odds)
    joint = [
        [written(s * hands[a] + (1 - s) * hands[b]) for s in shares] for a, b in reading.pairs.T
    ]
    assert candidates.joint(reading, shares) - unlisted == pytest.approx(joint - other)


def test_texts_read_at_once_score_as_they_do_one_by_one(case):
    style, totals, _ = case
    candidates, shares = Candidates.of(style, totals, HANDS, 2048), np.array([0, 0.3, 1])

    def scores(counts):
        reading = candidates.read(counts)
        others = candidates.share_errors(reading), candidates.log_misfits(reading)
        return *candidates.alone(reading), candidates.joint(reading, shares), *others

    for together, *singly in zip(scores(totals), *map(scores, totals), strict=True):
        assert together == pytest.approx(np.array(singly))


def test_a_reading_without_a_word_lacks_just_its_axis(case):
    style, totals, text = case
    candidates = Candidates.of(style, totals, HANDS, 2048)
    reading = candidates.read(text)
    struck = candidates.without(text, reading, np.arange(40))
    for part in ("square", "along", "own", "cross"):
        assert getattr(struck, part).sum(axis=0) == pytest.approx(39 * getattr(reading, part))


def test_the_pairs_left_out_of_view_hold_no_probability():
    style, rng, hands = style_of(150, 0), np.random.default_rng(0), np.arange(60) // 2
    *totals, first, second = works_of(style, [*hands, 4, 17], 20_000, rng)
    candidates, shares = Candidates.of(style, np.array(totals), hands, 2**15), np.linspace(0, 1, 11)
    few, every = (candidates.read(first + second, most) for most in (100, 1000))
    assert (few.pairs.shape[1], every.pairs.shape[1]) == (100, 435)
    kept, whole = (logsumexp(candidates.joint(reading, shares)) for reading in (few, every))
    assert kept == pytest.approx(whole, abs=0.01)


def test_dependent_words_prove_less(case):
    style, totals, text = case
    candidates = Candidates.of(style, totals, HANDS, 2048)
    free, tied = (
        np.subtract(*candidates.alone(candidates.read(text), known))[1]
        for known in (style.calibration._replace(dependence=log) for log in (-20, -1))
    )
    assert 0 < tied < free / 2
