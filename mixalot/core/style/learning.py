"""How texts update a style: one rule for a population's corpus, references, and a text's units."""

from dataclasses import replace
from typing import Any

import numpy as np

from mixalot.core.arrays import Floats, Ints, Rows, log_domain
from mixalot.core.numerics.special import normalised
from mixalot.core.style.amounts import log_masses
from mixalot.core.style.constants import LAWS, SUITED
from mixalot.core.style.kinship import Kinship
from mixalot.core.style.sequences import Sequence
from mixalot.core.style.terms import Style

# A word's variance is its prior's times a factor, whose logarithm is normal across the words with
# an unknown centre and spread. These are the nodes for all three.
_FACTORS, _SPREADS = np.arange(-9, 7, 0.25), np.array([0.25, 0.5, 1.0, 1.5])
_PRIORS = normalised(-0.5 * ((_FACTORS - _FACTORS[::2, None, None]) / _SPREADS[:, None]) ** 2)
# More passages or factors than these would add time and little else.
_PASSAGE_TOKENS, _PASSAGES_A_WORK, _MOST_PASSAGES, _MOST_FACTORS = 2500, 48, 1200, 64
_COMMON_WORDS, _USUAL_RANGE = 100, 4


def totals_of(works: list[Rows]) -> Floats:
    """Add up the rows of each of the `works`."""
    return np.array([work.sum(axis=0) for work in works], dtype=float)


def passages(rows: Rows, number: int) -> Floats:
    """Join consecutive `rows` into at most `number` passages of about one length."""
    if len(rows) == 1:
        return rows.astype(float)
    sizes = rows.sum(axis=1)
    passage = ((sizes.cumsum() - sizes / 2) / sizes.sum() * number).astype(np.int64)
    return np.add.reduceat(rows, np.flatnonzero(np.diff(passage, prepend=-1)), dtype=float)


@log_domain
def suits(population: Style, counts: Floats) -> bool:
    """Whether `counts` lie nearer to a population than two of its authors do to each other."""
    # Rare words are mostly absent from any text, and would hide the difference.
    words = np.argsort(-population.rates, kind="stable")[:_COMMON_WORDS]
    style, counts = population.restricted(words), counts[words].clip(min=1e-9)
    between, noise = style.author + style.work, style.noise(counts.sum())
    (z,) = style.on_axes(counts[None], between + noise)
    shown = between / (between + noise)
    return bool((z**2 - style.freedom) @ shown < shown**2 @ style.freedom)


@log_domain
def centred(prior: Style | None, texts: Floats) -> Style:
    """Move the `prior`, or the generic style, to the rates of `texts`, unless it is anchored."""
    if prior is not None and prior.anchored:
        return prior
    tokens = texts.sum(axis=1)
    weights = 1 / (1 / tokens + 1 / _PASSAGE_TOKENS)  # A work of any length is still one work.
    weights /= weights.sum()
    # A word that only the text in question has gets half a token.
    rates = np.maximum((weights / tokens) @ texts, 0.5 / tokens.sum())
    style = Style.generic(rates / rates.sum())
    if prior is not None:
        # Each word keeps what sets it apart from others of its rate.
        usual = Style.generic(prior.rates)
        terms = ("spreads", "drift", "work", "author")
        own: Any = {t: getattr(prior, t) * getattr(style, t) / getattr(usual, t) for t in terms}
        style = replace(prior, rates=style.rates, **own)
    expected = tokens[:, None] * style.rates
    spreads = (weights @ ((texts / expected - 1) ** 2 - 1 / expected)).clip(min=0)
    share = 1 - weights @ weights
    return replace(style, spreads=style.spreads + share * (spreads - style.spreads))


def learnt_from(prior: Style | None, works: list[Rows], authors: Ints) -> Style:
    """Centre the `prior` on the `works` of known `authors`, and update it by them."""
    return learnt(centred(prior, totals_of(works)), works, authors)


@log_domain
def fitted(works: list[Rows], authors: Ints) -> Style:
    """Learn a population's style from the `works` of many `authors`."""
    style, totals = learnt_from(None, works, authors), totals_of(works)
    # The ways in which these authors differ together say little of whether two others are one.
    variances = style.author + style.work + style.noise(totals.sum(axis=1))
    means = _sums(style.place(totals) / np.sqrt(variances), authors) / np.bincount(authors)[:, None]
    style = _correlated(style, means - means.mean(axis=0), len(means) - 1, LAWS.author_trust)
    return replace(style, calibration=SUITED, anchored=True)


def kinship_of(prior: Style | None, texts: Ints) -> Kinship:
    """Place some `texts` of unknown authorship, after they have updated the `prior`."""
    counts = texts.astype(float)
    usual = centred(prior, counts)
    style = learnt(usual, list(counts[:, None]))
    # Counts that vary far more or less than any text say nothing of which term is the cause.
    known, surprise = style.calibration, np.log(style.author / usual.author).mean()
    doubted = float(np.log(np.hypot(np.exp(known.scatter_spread), surprise)))
    return Kinship.of(replace(style, calibration=known._replace(scatter_spread=doubted)), counts)


def sequence_of(prior: Style | None, units: Ints) -> Sequence:
    """Place the `units` of one text, after they have updated the `prior`."""
    counts = units.astype(float)
    style = centred(prior, passages(counts, _PASSAGES_A_WORK))
    return Sequence.of(learnt(style, [counts]), counts)


@log_domain
def learnt(style: Style, works: list[Rows], authors: Ints | None = None) -> Style:
    """Update the variances and correlations of `style` by `works`, each the array of its rows.

    Works with no known `authors` are those in question. They show only which words vary more than
    others: correlations learnt from them would explain away whatever sets them apart.
    """
    totals = totals_of(works)
    tokens = totals.sum(axis=1)
    length = max(_PASSAGE_TOKENS, tokens.sum() / _MOST_PASSAGES)
    numbers = np.clip(tokens / length, _PASSAGES_A_WORK / len(works), _PASSAGES_A_WORK).clip(min=2)
    parts = [passages(work, int(n)) for work, n in zip(works, numbers, strict=True)]
    parts = [part for part in parts if len(part) > 1]
    if parts:
        style = _within_works(style, parts, correlate=authors is not None)
    return _between_works(style, totals, authors, bool(parts)) if len(works) > 1 else style


def _within_works(style: Style, parts: list[Floats], correlate: bool) -> Style:
    """Learn from neighbouring passages, which differ hardly at all by a hidden change of hand."""
    counts = np.vstack(parts)
    inside = np.diff(np.repeat(np.arange(len(parts)), [len(part) for part in parts])) == 0
    tokens, steps = counts.sum(axis=1), np.diff(style.place(counts), axis=0)[inside]
    first, second = tokens[:-1][inside], tokens[1:][inside]
    sampling = (1 / first + 1 / second)[:, None]
    # Neighbours share some of their drift. Overlapping differences are worth two in three.
    drift = (style.drift_over(first) + style.drift_over(second)) * (2 - 2 ** (1 - LAWS.fade))
    factors, common = _factors(style, steps, sampling, drift, np.full(len(steps), 2 / 3), first)
    style = replace(
        style,
        # How much a text in question drifts in all is integrated later, about a value half way.
        drift=style.drift * factors / (1 if correlate else common**0.5),
        work=style.work * (factors / common) ** LAWS.work_burst,
        author=style.author * (factors / common) ** LAWS.author_burst,
    )
    if not correlate:
        return style
    steps /= np.sqrt(sampling + drift * factors)
    freedom, inner = len(steps) * 2 / 3, replace(style, loadings=style.inner_loadings)
    inner = _correlated(inner, steps, freedom, LAWS.passage_trust)
    if style.loadings.any():
        style = _correlated(style, steps, freedom, LAWS.passage_trust)
    return replace(style if style.loadings.any() else inner, inner_loadings=inner.loadings)


def _between_works(style: Style, totals: Floats, authors: Ints | None, divided: bool) -> Style:
    tokens, y = totals.sum(axis=1), style.place(totals)
    weights = 1 / (style.noise(tokens) + style.work).mean(axis=1)

    def rescaled(
        groups: Ints, weights: Floats, apart: Floats | None
    ) -> tuple[Style, Floats, Floats]:
        """Learn from the works' gaps from their `groups`, which hold so much of an author term."""
        gaps, kept, _ = _departures(y, groups, weights)
        told = kept > 1e-9
        gaps, kept, lengths = gaps[told], kept[told], tokens[told]
        # Where no work is divided, drift cannot be told from the rest, and takes their factor.
        drift = kept[:, None] * style.drift_over(lengths) * (not divided)
        known = kept[:, None] * style.noise(lengths) - drift
        varying = np.outer(kept, style.work) + drift
        varying += 0 if apart is None else np.outer(apart[told], style.author)
        factors, common = _factors(style, gaps, known, varying, kept, lengths)
        if authors is None:
            # How much texts of unknown authorship vary in all is evidence, as far as texts do
            # vary. Authors are still expected to differ by enough to be seen.
            level = common / np.clip(common, 1 / _USUAL_RANGE, _USUAL_RANGE)
            visible = min(_USUAL_RANGE * (1 / lengths).mean() / style.author.mean(), 1)
            factors *= max(level, visible) / common
        elif apart is not None:
            # It is only a first guess, which a few authors with many works each do not need.
            factors **= min((authors.max() + 1) * (2 / len(authors) + 1 / 20), 1)
        found = replace(
            style,
            drift=style.drift * (1 if divided else factors),
            work=style.work * factors,
            author=style.author * (1 if apart is None else factors),
        )
        return found, gaps / np.sqrt(known + varying * factors) * np.sqrt(kept)[:, None], kept

    # A population that suits the texts knows better than they do which words vary.
    if not style.anchored and (authors is None or authors.any()):
        owners = np.arange(len(y)) if authors is None else authors
        even = weights / np.bincount(owners)[owners] ** 0.5
        style = rescaled(0 * owners, even, 1 - np.bincount(owners, even)[owners] / even.sum())[0]
    if authors is None:
        return style
    if authors.max() + 1 < len(authors):
        style, residuals, kept = rescaled(authors, weights, None)
        style = _correlated(style, residuals, kept.sum(), LAWS.work_trust)
    means, noise = _departures(y, authors, weights)[2], style.noise(tokens)
    if len(means) > 1:
        shares = weights / np.bincount(authors, weights)[authors]
        errors = _sums((noise + style.work) * shares[:, None] ** 2, authors)
        gaps, kept, _ = _departures(means, np.zeros(len(means), np.int64), np.ones(len(means)))
        known, lengths = kept[:, None] * errors, _sums(tokens, authors)
        factors, _ = _factors(style, gaps, known, np.outer(kept, style.author), kept, lengths)
        style = replace(style, author=style.author * factors)
    return style


def _sums(rows: Floats, groups: Ints) -> Floats:
    """Add up the `rows` of each of the `groups`, which are numbered from zero with no gap."""
    order = groups.argsort(kind="stable")
    return np.add.reduceat(rows[order], np.flatnonzero(np.diff(groups[order], prepend=-1)))


def _departures(y: Floats, groups: Ints, weights: Floats) -> tuple[Floats, Floats, Floats]:
    """Each row less its group's mean, the share of its variance that this keeps, and the means."""
    shares = weights / np.bincount(groups, weights)[groups]
    means = _sums(y * shares[:, None], groups)
    return y - means[groups], 1 - shares, means


def _factors(
    style: Style, gaps: Floats, known: Floats, unknown: Floats, kept: Floats, tokens: Floats
) -> tuple[Floats, float]:
    """Estimate each word's factor, and the common one, in a variance ``known + factor * unknown``.

    Each row of `gaps` has `kept` degrees of freedom, and comes from so many `tokens`.
    """
    weights = kept * unknown.mean(axis=1) / (known + unknown).mean(axis=1) ** 2
    weights /= weights.sum()
    observed, known, unknown = weights @ gaps**2 / style.freedom, weights @ known, weights @ unknown
    # The square of a rare word's gap is noisier than a normal variable's.
    freedom = 1 / (weights**2 / kept).sum() / (1 + (weights @ (0.5 / tokens)) / style.rates)
    variances = known[:, None] + unknown[:, None] * np.exp(_FACTORS)
    fits = normalised(-freedom[:, None] / 2 * (np.log(variances) + observed[:, None] / variances))
    priors = _PRIORS.reshape(-1, len(_FACTORS))
    marginals = fits @ priors.T + 1e-300
    power = 1 / (1 + np.exp(style.calibration.dependence) * style.freedom.sum())
    centres = np.repeat(log_masses(_FACTORS[::2], 0, 0), len(_SPREADS))
    prior = normalised(power * style.freedom @ np.log(marginals) + centres) @ priors
    logs = (fits * prior) @ _FACTORS / (fits @ prior)
    return np.exp(logs), float(np.exp(logs.mean()))


def _correlated(style: Style, residuals: Floats, freedom: float, trust: float) -> Style:
    """Mix the correlations of `residuals` into the style's, and keep the strongest factors."""
    weight = trust * freedom / (freedom + LAWS.half_trust)
    # One odd text is no factor. A word that varies less than expected shows less of its own.
    z = residuals / np.sqrt((residuals**2).mean(axis=1, keepdims=True) + 1 / residuals.shape[1])
    z /= np.sqrt((z**2).sum(axis=0) + 1)
    loadings = np.hstack([style.loadings * (1 - weight) ** 0.5, z.T * weight**0.5])
    words, factors = loadings.shape
    if factors > _MOST_FACTORS:
        wide = factors > words
        values, vectors = np.linalg.eigh(loadings @ loadings.T if wide else loadings.T @ loadings)
        rest = max(values[:-_MOST_FACTORS].sum(), 0) / max(words - _MOST_FACTORS, 1)
        values, vectors = values[-_MOST_FACTORS:].clip(min=1e-12), vectors[:, -_MOST_FACTORS:]
        directions = vectors if wide else loadings @ vectors / np.sqrt(values)
        loadings = directions * np.sqrt((values - rest).clip(min=0))
    return replace(style, loadings=loadings)
