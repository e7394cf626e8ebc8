"""A projection whose scatter has been measured on works that it did not see."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from itertools import combinations
from typing import Any, Self

import numpy as np
from scipy.special import fdtrc, gammaln, stdtr

from mixalot.calibration.planting import Works
from mixalot.calibration.projections import FADE, Projection, Sample, extra
from mixalot.common.counts import Counts, Table, as_tables, quoted
from mixalot.core.arrays import Bools, Floats, Ints
from mixalot.core.limits import check_limit
from mixalot.core.special import normalised

MAX_HANDS = 50
MAX_REFERENCE_WORDS = 20_000

_FOLDS = 8
_MOST_PASSAGES = 800
# Real works scatter more along the axes than the projection expects, by a log-normal factor.
# These are its centre and spread before any work is left out.
_BETWEEN_PRIOR, _WITHIN_PRIOR = (0.7, 0.7), (0.1, 0.5)
_HAND_SPREAD = 0.4  # Of one hand's log factor about that of all.
_LOG_FACTORS = np.linspace(-4, 5, 91)
# A text's variance grows as this power of the misfit of its words.
_MISFIT_POWER = 0.6
# Even with countless references, scores have the tails of Student's t with this much freedom.
_MOST_FREEDOM = 14.0
# The spread of the log misfit among a hand's works, and the number of works that it is worth.
_MISFIT_SPREAD, _MISFIT_WORTH = 0.25, 4


@dataclass(frozen=True, eq=False)
class References:
    """The hands' works, checked, on the words that they use."""

    hands: tuple[Hashable, ...]
    lead: Table
    used: Bools
    works: list[Ints]
    hand: Ints

    @classmethod
    def of(cls, references: Mapping[Any, Counts]) -> Self:
        """Check that there are enough hands and works to calibrate on."""
        tables = as_tables(references, "references")
        if len(tables) < 2:
            raise ValueError(
                f"references has only {quoted(tables)}, and needs two hands or more. To test a "
                "text against one author with no rival, use mixalot.verify."
            )
        check_limit(len(tables), MAX_HANDS, "hands", "Keep the likeliest candidates.")
        used = np.any([table.values.any(axis=0) for table in tables.values()], axis=0)
        check_limit(used.sum(), MAX_REFERENCE_WORDS, "words", "Keep the most frequent words.")
        by_hand = [_works(table, used) for table in tables.values()]
        # Sorted by content, so that no answer depends on the order of the hands or their works.
        works = [work for hand in by_hand for work in hand]
        hand = np.repeat(np.arange(len(tables)), [len(hand) for hand in by_hand])
        totals = np.array([work.sum(axis=0) for work in works], dtype=float)
        keys = np.array([(totals**2).sum(axis=1), totals.sum(axis=1)])
        order = np.lexsort([*keys, hand, *(np.bincount(hand, key)[hand] for key in keys)])
        lead = next(iter(tables.values()))
        return cls(tuple(tables), lead, used, [works[i] for i in order], hand[order])

    def align(self, texts: Table) -> Table:
        """Put the words of `texts` in the order of the references."""
        return texts.aligned(self.lead.words, len(self.used), "references")

    def sample(self, tokens: float) -> Sample:
        """Join each work's rows into passages of about `tokens` tokens."""
        totals = np.array([work.sum(axis=0) for work in self.works], dtype=float)
        length = max(tokens, totals.sum() / _MOST_PASSAGES)
        parts = [_passages(work, length) for work in self.works]
        work = np.repeat(np.arange(len(parts)), [len(part) for part in parts])
        return Sample(totals, self.hand, np.vstack(parts).astype(float), work)


def _works(table: Table, used: Bools) -> list[Ints]:
    table.warn_if_empty("it is left out of the references")
    works = [rows[rows.any(axis=1)][:, used] for rows in Works(table) if rows.any()]
    if len(works) < 2:
        raise ValueError(
            f"{table.name} has {'only one work' if works else 'no listed word'}, too few to "
            "calibrate on: at least two separate works a hand are needed, and five are better, to "
            "learn how an author's works differ. Pass a row for each work, or units with an index "
            "level named 'work'. With one work, mixalot.blend gives an uncalibrated answer."
        )
    return works


def _passages(rows: Ints, length: float) -> Ints:
    """Join consecutive `rows` into two passages or more; none if the work does not divide."""
    if len(rows) == 1:
        return rows[:0]
    sizes = rows.sum(axis=1)
    middles = (sizes.cumsum() - sizes / 2) / sizes.sum()
    passage = (middles * max(round(sizes.sum() / length), 2)).astype(int)
    return np.add.reduceat(rows, np.flatnonzero(np.diff(passage, prepend=-1)))


def rung(tokens: Any) -> Any:
    """The length for which the axes are chosen: texts within a factor of two share a fit."""
    return 2.0 ** (2 * np.round(np.log2(tokens) / 2))


@dataclass(frozen=True, eq=False)
class Reading:
    """Where texts lie on a gauge's axes, a row each."""

    scores: Floats
    tokens: Floats
    misfit: Floats


@dataclass(frozen=True, eq=False)
class Gauge:
    """The distribution of a text's scores under each hand and each blend of two."""

    projection: Projection
    between: Floats  # Each hand's measured factor on the excess between works,
    within: Floats  # and within them.
    doubts: tuple[float, float]  # The variance of the logarithm of each factor.
    misfits: Floats  # The log misfit of each work left out.

    @classmethod
    def fit(cls, references: References, tokens: float) -> Self:
        """Fit a projection for texts of `tokens` tokens, and refit it with works left out."""
        sample = references.sample(tokens)
        # A hand's works are consecutive, so no fold takes them all.
        folds = np.arange(len(sample.hand)) % _FOLDS
        tried = [
            _left_out(
                Projection.fit(sample.only(folds != fold), tokens), sample.only(folds == fold)
            )
            for fold in np.unique(folds)
        ]
        works, passages, misfits = (
            np.concatenate(part, axis=-1) for part in zip(*tried, strict=True)
        )
        projection = Projection.fit(sample, tokens)
        n_works = np.bincount(sample.hand)
        # The axes err together, and a hand's works are each measured against the others.
        worth = len(projection.axes) ** 0.5
        between, doubt = _factors(works, worth * (1 - 1 / n_works), _BETWEEN_PRIOR)
        within, doubts = between, (doubt, doubt)
        if passages.size:
            within, inner = _factors(passages, np.full(len(n_works), 0.6), _WITHIN_PRIOR)
            doubts = (doubt, inner)
        return cls(projection, between, within, doubts, np.log(misfits))

    def read(self, counts: Ints, used: Bools) -> Reading:
        """Place each row of `counts`, of whose words the references have the `used` ones."""
        tokens = counts.sum(axis=1).astype(float)
        return _read(self.projection, counts[:, used] / tokens[:, None], tokens)

    def variances(self, tokens: Floats) -> tuple[Floats, Floats, Floats, Floats]:
        """Each hand's variance along an axis, in four parts.

        Sampling and the excess of a passage have a row for each of `tokens`. The error of the
        sampled references and the excess of whole works are the same at any length.
        """
        fitted, n = self.projection, tokens[:, None]
        sampling, between, within = fitted.scatter
        return (
            sampling / n,
            self.within * within * extra(n, fitted.work_tokens),
            sampling * fitted.error_sampling,
            self.between * between * (fitted.work_tokens**-FADE + fitted.error_excess),
        )

    def spread(self, reading: Reading, shares: Floats) -> tuple[Floats, Floats]:
        """The squared scale and the freedom of Student's t, for each text and row of `shares`."""
        sampling, within, error, between = self.variances(reading.tokens)
        # A hand that writes a part of the text writes a shorter passage.
        inner, outer = within @ shares.T ** (2 - FADE), shares**2 @ between
        total = sampling @ shares.T + inner + shares**2 @ error + outer
        doubt = (outer * self.doubts[0] ** 0.5 + inner * self.doubts[1] ** 0.5) / total
        dof = freedom((doubt**2).mean(axis=1, keepdims=True))
        return total * reading.misfit[:, None] ** _MISFIT_POWER * (1 - 1 / dof), dof

    def pvalues(self, reading: Reading) -> Floats:
        """How often a text by the hands, alone or in pairs, would fit them as badly as each does.

        It is twice the smaller of two p-values: for the misfit of the words, and for the distance
        along the axes to the nearest blend.
        """
        n = len(self.misfits)
        squares = n * self.misfits.var() + _MISFIT_WORTH * _MISFIT_SPREAD**2
        variance = squares / (n - 1 + _MISFIT_WORTH) * (1 + 1 / n)
        gap = np.log(reading.misfit) - self.misfits.mean()
        by_words = stdtr(n - 1 + _MISFIT_WORTH, -gap / np.sqrt(variance))
        centres, dims = self.projection.centres, len(self.projection.axes)
        shares = nearest_blend(centres, reading.scores)
        scale, dof = self.spread(reading, np.eye(len(centres)))
        distance = ((reading.scores - shares @ centres) ** 2).sum(axis=1)
        by_axes = fdtrc(dims, dof[:, 0], distance / (dims * (scale * shares).sum(axis=1)))
        return np.asarray(np.minimum(2 * np.minimum(by_words, by_axes), 1))


def freedom(doubt: Any) -> Any:
    """The freedom of the t that arises when a log variance is known with variance `doubt`."""
    return 2 / (doubt + 2 / _MOST_FREEDOM)


def log_student(squares: Floats, scale: Floats, dof: Any, dims: int) -> Floats:
    """The log density of a spherical t of squared `scale`, at squared distances `squares`."""
    top = (dof + dims) / 2
    constant = gammaln(top) - gammaln(dof / 2) - dims / 2 * np.log(np.pi * dof)
    return np.asarray(constant - dims / 2 * np.log(scale) - top * np.log1p(squares / (dof * scale)))


def pairs_of(hands: int) -> Ints:
    """The first and the second hand of every pair."""
    return np.array(list(combinations(range(hands), 2))).T


def nearest_blend(centres: Floats, scores: Floats) -> Floats:
    """Find the shares, of two hands at most, that come nearest to each row of `scores`."""
    first, second = pairs_of(len(centres))
    edges = centres[first] - centres[second]
    lengths = (edges**2).sum(axis=1)
    along = scores @ edges.T - (centres[second] * edges).sum(axis=1)
    share = np.clip(along, 0, lengths) / np.where(lengths > 0, lengths, 1)
    to_second = (centres**2).sum(axis=1)[second] - 2 * scores @ centres[second].T
    best = (to_second - 2 * share * along + share**2 * lengths).argmin(axis=1)
    rows, shares = np.arange(len(scores)), np.zeros((len(scores), len(centres)))
    shares[rows, first[best]] = share[rows, best]
    shares[rows, second[best]] = 1 - share[rows, best]
    return shares


def _read(projection: Projection, rates: Floats, tokens: Floats) -> Reading:
    scores = projection.tamed(rates, tokens) @ projection.axes.T
    shares = nearest_blend(projection.centres, scores)
    return Reading(scores, tokens, projection.misfit(rates, tokens, shares))


def _left_out(fitted: Projection, sample: Sample) -> tuple[Floats, Floats, Floats]:
    """Try a projection on works that it did not see, and on their passages.

    For each, the rows give the hand, the squared error, and the variance expected from sampling
    and from the excess. Last comes the misfit of each work.
    """
    reading, hand = _read(fitted, sample.rates, sample.tokens), sample.hand
    sampling, between, within = fitted.scatter[:, hand]
    errors = _towards_rivals(reading.scores - fitted.centres[hand], hand, fitted.centres)
    works = [
        hand,
        errors / reading.misfit**_MISFIT_POWER,
        sampling * (1 / sample.tokens + fitted.error_sampling[hand]),
        between * (sample.tokens**-FADE + fitted.error_excess[hand]),
    ]
    (gaps, by_sampling, by_excess, _), work = sample.departures, sample.work
    errors = _towards_rivals(gaps @ fitted.axes.T, hand[work], fitted.centres)
    passages = [hand[work], errors, sampling[work] * by_sampling, within[work] * by_excess]
    return np.array(works), np.array(passages), reading.misfit


def _towards_rivals(errors: Floats, hand: Ints, centres: Floats) -> Floats:
    """Average the squares of each row's errors along the lines from its hand to the others.

    Those are the errors that move a share, and works scatter most in the ways that hands differ.
    """
    lengths = ((centres[:, None] - centres) ** 2).sum(axis=2)[hand]
    reach = errors @ centres.T
    along = reach - reach[np.arange(len(hand)), hand, None]
    # Between hands that coincide any direction serves.
    anyhow = (errors**2).mean(axis=1, keepdims=True) * (hand[:, None] != np.arange(len(centres)))
    squares = np.divide(along**2, lengths, out=anyhow, where=lengths > 0)
    return np.asarray(squares.sum(axis=1) / (len(centres) - 1))


def _factors(tried: Floats, worth: Floats, prior: tuple[float, float]) -> tuple[Floats, float]:
    """Estimate each hand's factor on the expected excess, and the variance of their mean log."""
    hand, errors, sampling, excess = tried[:, :, None]
    variances = sampling + excess * np.exp(_LOG_FACTORS)
    members = (np.arange(len(worth))[:, None] == hand.T) * worth[:, None]
    by_hand = -0.5 * members @ (np.log(variances) + errors / variances)
    shared = normalised(by_hand.sum(axis=0) - 0.5 * ((_LOG_FACTORS - prior[0]) / prior[1]) ** 2)
    gaps = _LOG_FACTORS - shared @ _LOG_FACTORS
    own = normalised(by_hand - 0.5 * (gaps / _HAND_SPREAD) ** 2)
    return np.exp(own @ _LOG_FACTORS), float(shared @ gaps**2)
