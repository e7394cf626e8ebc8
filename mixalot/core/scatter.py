"""How word rates scatter between the units of one source, measured in the text itself.

The measure is the difference between neighbours. A change of source touches one such difference,
where it would touch every deviation from the mean, and the differences that look like changes
are set aside. benchmarks/bench_segment_accuracy.py measures what the constants achieve.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from mixalot.core.arrays import Bools, Floats, Ints
from mixalot.core.limits import check_limit
from mixalot.core.urn_segments import Matrix, dense

MAX_WEIGHED_CELLS = 30_000_000
MAX_WEIGHED_WORDS = 3000

_MOST_WORDS = 500
_RARE_TOKENS = 40
# Units are joined into stretches, so that slow drift counts as scatter: more than 80 units into
# 32 stretches, and short units into stretches of 150 tokens, as long as that leaves 12.
_MANY_UNITS, _MANY_STRETCHES, _STRETCH_TOKENS, _FEWEST_STRETCHES = 80, 32, 150, 12
# What stands in for a text too short to tell: a Dirichlet concentration usual for prose, and
# this many imagined neighbours in which a word scatters as the others do.
_PROSE_CONCENTRATION = 1500
_PRIOR_STEPS = 3
# A sum of squares over d words is a change, not scatter, past this multiple of d plus the margin:
# between two neighbours, and between the two sides of a cut.
_JUMP, _CLEAR, _MARGIN = 2, 3, 16
# Drift is allowed for in full once this share of the variance is more than sampling explains,
# and real neighbours are as many as imagined ones.
_PROSE_SHARE = 0.25
# A burst lies this many standard deviations above the median of the stretches within reach.
_BURST, _REACH = 3, 3
# The weight of the observed covariance between words, against one for independence.
_COVARIANCE = 2 / 3


@dataclass(frozen=True, eq=False)
class Scatter:
    """A text's units on a scale where the scatter within a source is about the same every way.

    Attributes
    ----------
    words : array of int
        The columns that are frequent enough to weigh.
    votes : array
        How much each of those counts, from 0 to 1. Their sum is the effective number of words.
    tokens : array
        The number of independent tokens that each unit is worth.
    residuals : array
        Each unit's standardised departure from the text's rates, times its `tokens`.
    whitening : array
        The symmetric matrix that takes the correlation between words out of the `residuals`.
    spacing : float
        The tokens from one occurrence of a word to its next, averaged over the `votes`.
    """

    words: Ints
    votes: Floats
    tokens: Floats
    residuals: Floats
    whitening: Floats
    spacing: float

    @classmethod
    def fit(cls, counts: Matrix) -> Self:
        """Measure the scatter of `counts`, a row for each unit in order."""
        sizes = np.asarray(counts.sum(axis=1))
        totals = np.asarray(counts.sum(axis=0))
        words, votes = _frequent_words(totals)
        filled = sizes > 0
        if filled.sum() < 2 or not len(words):
            return cls(
                words[:0], votes[:0], sizes.astype(float), np.zeros((len(sizes), 0)), np.eye(0), 0
            )
        check_limit(len(words), MAX_WEIGHED_WORDS, "equally frequent words", "Keep fewer words.")
        remedy = "Join neighbouring units, or keep fewer words."
        check_limit(len(sizes) * len(words), MAX_WEIGHED_CELLS, "cells of frequent words", remedy)
        cells = dense(counts[:, words])[filled].astype(float)
        rates = totals[words] / sizes.sum()
        stretch = _stretch_numbers(len(cells), int(sizes.sum()))
        starts = np.flatnonzero(np.diff(stretch, prepend=-1))

        def joined(lengths: Floats) -> _Stretches:
            sums = np.add.reduceat(cells, starts), np.add.reduceat(lengths, starts)
            return _Stretches(*sums, rates, votes, changes=())

        bursts = cells * joined(sizes[filled].astype(float)).burst_shares()[stretch]
        cells -= bursts
        lengths = sizes[filled] - bursts.sum(axis=1)
        stretches = joined(lengths).without_changes()
        scale, votes, whitening = stretches.metric()
        worth = (stretches.tokens / stretches.sizes)[stretch]
        tokens, residuals = np.zeros(len(sizes)), np.zeros((len(sizes), len(words)))
        tokens[filled] = lengths * worth
        cells -= lengths[:, None] * (worth @ cells / tokens.sum())
        residuals[filled] = cells * worth[:, None] * scale
        return cls(
            words, votes, tokens, residuals, whitening, float(votes @ (1 / rates) / votes.sum())
        )


def _frequent_words(totals: Ints) -> tuple[Ints, Floats]:
    """Choose the words to weigh, with votes that fade to nothing as a word becomes rare."""
    ranked = np.sort(totals)
    # In a very short text every word is rare, so rarity is also judged against the rest.
    quartile = ranked[np.searchsorted(ranked.cumsum(), ranked.sum() / 4)]
    rare = min(_RARE_TOKENS, max(1, quartile / 4))
    common = totals >= ranked[-_MOST_WORDS:][0]
    words = np.flatnonzero(common & (totals > rare) & (totals < totals.sum()))
    # With the second factor, a sum over words is Pearson's chi-squared on k - 1 degrees.
    return words, (1 - rare / totals[words]) * (1 - totals[words] / totals.sum())


def _stretch_numbers(units: int, tokens: int) -> Ints:
    """Number each unit by the stretch that it joins."""
    most = units if units <= _MANY_UNITS else _MANY_STRETCHES
    return np.arange(units) * min(most, max(tokens // _STRETCH_TOKENS, _FEWEST_STRETCHES)) // units


@dataclass(frozen=True, eq=False)
class _Stretches:
    r"""Consecutive stretches of text, in which a rate has variance :math:`p (1 - p) (1/N + s)`."""

    counts: Floats
    sizes: Floats
    rates: Floats
    votes: Floats
    changes: tuple[int, ...]  # The stretches after which a change is suspected.

    @cached_property
    def tokens(self) -> Floats:
        """The number of independent tokens that each stretch is worth."""
        return 1 / (1 / self.sizes + self._excess)

    def burst_shares(self) -> Floats:
        """The share of each count that is a passing burst of one word, as of a name in a list."""
        observed = self.counts / self.sizes[:, None]
        padded = np.pad(observed, [(_REACH, _REACH), (0, 0)], mode="reflect")
        windows = np.sort(sliding_window_view(padded, 2 * _REACH + 1, axis=0))
        usual = np.maximum(windows[..., _REACH], self.rates)
        ceiling = usual + _BURST * np.sqrt(usual / self.tokens[:, None])
        return np.asarray(1 - ceiling / np.maximum(observed, ceiling))

    def without_changes(self) -> Self:
        """Set aside the likeliest change, and any other that is clear, by repeated halving."""
        scale = np.sqrt(self.votes / self._dispersion)
        # The covariance of the whole text favours no cut. That of the steps would hide this one.
        whole = self._centred * scale * np.sqrt(self.tokens)[:, None]
        whitened = self._centred * scale @ _whitening(whole, self._prose / len(whole))
        changes = [int(_contrasts(whitened, self.tokens).argmax())]
        pieces = [(0, changes[0] + 1), (changes[0] + 1, len(whole))]
        while pieces:
            start, stop = pieces.pop()
            contrasts = _contrasts(self._centred[start:stop] * scale, self.tokens[start:stop])
            if contrasts.max(initial=0) > _CLEAR * self.votes.sum() + _MARGIN:
                changes.append(start + int(contrasts.argmax()))
                pieces += [(start, changes[-1] + 1), (changes[-1] + 1, stop)]
        return replace(self, changes=tuple(changes))

    def metric(self) -> tuple[Floats, Floats, Floats]:
        """Give the factor that standardises each word's rate, its vote, and the whitening."""
        # A bursty word follows the subject, so it drifts further than its neighbours show.
        trust = 1 / self._dispersion
        votes = self.votes * trust * (self.votes @ trust) / (self.votes @ trust**2)
        # A new narrator or heroine moves a few words far. A new author moves many.
        wander = _shrunk(self.tokens @ self._centred**2, len(self.sizes) - 1) / self._dispersion
        wander = np.maximum(1, wander * votes.sum() / (votes @ wander))
        scale = np.sqrt(votes / (self._dispersion * wander**self._prose))
        weight = self._prose / (len(self._steps) + _PRIOR_STEPS) / votes.mean()
        return scale / self._deviations, votes, _whitening(self._steps * scale, weight)

    @cached_property
    def _centred(self) -> Floats:
        return np.asarray(self._standard - self.tokens @ self._standard / self.tokens.sum())

    @cached_property
    def _steps(self) -> Floats:
        """The standardised differences between neighbours that no change divides."""
        deviations = np.sqrt(self._sampling + 2 * self._excess)
        return (np.diff(self._standard, axis=0) / deviations[:, None])[self._calm]

    @cached_property
    def _sampled(self) -> float:
        """The share of the variance that independent draws explain."""
        return float(np.mean(self._sampling / (self._sampling + 2 * self._excess)))

    @property
    def _prose(self) -> float:
        """From 0 for independent draws, which neither drift nor move together, to 1 for prose."""
        return min(1.0, (1 - self._sampled) / _PROSE_SHARE, len(self._steps) / _PRIOR_STEPS)

    @cached_property
    def _dispersion(self) -> Floats:
        """Each word's variance, against that of the words in general."""
        return np.maximum(_shrunk((self._steps**2).sum(axis=0), len(self._steps)), self._sampled)

    @cached_property
    def _deviations(self) -> Floats:
        return np.sqrt(self.rates * (1 - self.rates))

    @cached_property
    def _standard(self) -> Floats:
        return (self.counts / self.sizes[:, None] - self.rates) / self._deviations

    @cached_property
    def _sampling(self) -> Floats:
        """The variance of each difference between neighbours, if tokens were independent."""
        return 1 / self.sizes[1:] + 1 / self.sizes[:-1]

    @cached_property
    def _excesses(self) -> Floats:
        """The estimate of :math:`s` from each pair of neighbours alone."""
        mean_square = np.diff(self._standard, axis=0) ** 2 @ self.votes / self.votes.sum()
        return np.asarray((mean_square - self._sampling) / 2)

    @cached_property
    def _median_excess(self) -> float:
        # Imagined pairs outvote the real ones in a text of two or three units.
        imagined = [1 / _PROSE_CONCENTRATION] * max(1, 4 - len(self._excesses))
        ranked = np.sort(np.append(self._excesses, imagined))
        return max(0.0, float(ranked[(len(ranked) - 1) // 2]))

    @cached_property
    def _calm(self) -> Bools:
        """Which neighbours differ by no more than scatter."""
        usual = self._sampling + 2 * self._median_excess
        jump = (_JUMP + _MARGIN / self.votes.sum()) * usual
        calm: Bools = self._sampling + 2 * self._excesses < jump
        calm[list(self.changes)] = False
        return calm

    @cached_property
    def _excess(self) -> float:
        """The variance :math:`s` that no length of unit averages away."""
        if not self._calm.any():
            return self._median_excess
        precision = self._calm / (self._sampling + 2 * self._median_excess) ** 2
        return max(0.0, float(self._excesses @ precision / precision.sum()))


def _shrunk(squares: Floats, terms: int) -> Floats:
    """Turn sums of `terms` squares into variances, drawn towards one."""
    return (squares + _PRIOR_STEPS) / (terms + _PRIOR_STEPS)


def _contrasts(values: Floats, weights: Floats) -> Floats:
    """The weighted sum of squares that a cut after each row of `values` would explain."""
    sums = ((values - weights @ values / weights.sum()) * weights[:, None]).cumsum(axis=0)[:-1]
    before, after = weights.cumsum()[:-1], weights[::-1].cumsum()[::-1][1:]
    return np.asarray((sums**2).sum(axis=1) * (1 / before + 1 / after))


def _whitening(rows: Floats, weight: float) -> Floats:
    r"""Compute :math:`(I + c A^T A)^{-1/2}` from the small matrix :math:`A A^T`."""
    weight *= _COVARIANCE
    values, vectors = np.linalg.eigh(weight * rows @ rows.T)
    roots, axes = np.sqrt(1 + np.maximum(values, 0)), vectors.T @ rows
    return np.asarray(np.eye(rows.shape[1]) - axes.T * (weight / (roots * (1 + roots))) @ axes)
