"""How word rates scatter between the units of one source, measured in the text itself.

A doubtful change is left in the measured scatter, so that every cut must stand out from the same
background. A clear one would swamp it, so no variance may be more than a few times what the
differences between neighbours show. A change touches only one of those, and the differences that
look like changes are set aside.
benchmarks/bench_segment_accuracy.py measures what the constants achieve.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from mixalot.core.arrays import Bools, Floats, Ints
from mixalot.core.limits import check_limit
from mixalot.core.urn.segments import Matrix, dense

MAX_WEIGHED_CELLS = 30_000_000
MAX_WEIGHED_WORDS = 3000

_MOST_WORDS = 500
_RARE_TOKENS, _RARE_SHARE = 20, 1 / 40
# Units are joined into stretches, so that slow drift counts as scatter: into no more than 64, and
# short units into stretches of 150 tokens, as long as that leaves 12.
_MOST_STRETCHES, _STRETCH_TOKENS, _FEWEST_STRETCHES = 64, 150, 12
# What stands in for a text too short to tell: a Dirichlet concentration usual for prose, and
# this many imagined neighbours in which a word scatters as the others do.
_PROSE_CONCENTRATION = 1500
_PRIOR_STEPS = 3
# A sum of squares over d words is a change, not scatter, past this multiple of d plus the margin:
# between two neighbours, and between the two sides of a cut.
_JUMP, _CLEAR, _MARGIN = 2, 3, 16
# Drift can add this many times the variance that neighbours show, to one word and along a principal
# axis. The rest is change.
_WORD_DRIFT, _AXIS_DRIFT = 2, 5
# Drift is allowed for in full once this share of the variance is more than sampling explains,
# and real neighbours are as many as imagined ones.
_PROSE_SHARE = 0.15
# A burst lies this many standard deviations above the median of the stretches within reach.
_BURST, _REACH = 3, 3
# The weight of the observed covariance between words, against one for independence.
_COVARIANCE = 1 / 2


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
    chance : float
        The whitened sum of squares that a cut explains on average if the order of units is random.
    stretches : int
        The number of stretches in which the scatter was measured.
    """

    words: Ints
    votes: Floats
    tokens: Floats
    residuals: Floats
    whitening: Floats
    spacing: float
    chance: float
    stretches: int

    @classmethod
    def fit(cls, counts: Matrix) -> Self:
        """Measure the scatter of `counts`, a row for each unit in order."""
        units, totals = counts.shape[0], np.asarray(counts.sum(axis=0))
        words, votes = _frequent_words(totals)
        check_limit(len(words), MAX_WEIGHED_WORDS, "equally frequent words", "Keep fewer words.")
        remedy = "Join neighbouring units, or keep fewer words."
        check_limit(units * len(words), MAX_WEIGHED_CELLS, "cells of frequent words", remedy)
        cells = dense(counts[:, words])
        sizes = cells.sum(axis=1)  # Rare words do not even count towards a unit's length.
        filled = sizes > 0
        if filled.sum() < 2 or len(words) < 2:
            return cls(
                words[:0], votes[:0], np.ones(units), np.zeros((units, 0)), np.eye(0), 1, 1, 1
            )
        cells = cells[filled].astype(float)
        rates = totals[words] / sizes.sum()
        stretch = _stretch_numbers(len(cells), int(sizes.sum()))
        starts = np.flatnonzero(np.diff(stretch, prepend=-1))

        def joined(lengths: Floats) -> _Stretches:
            sums = np.add.reduceat(cells, starts), np.add.reduceat(lengths, starts)
            return _Stretches(*sums, rates, votes)

        bursts = cells * joined(sizes[filled].astype(float)).burst_shares()[stretch]
        cells -= bursts
        lengths = sizes[filled] - bursts.sum(axis=1)
        stretches = joined(lengths).without_changes()
        worth = (stretches.tokens / stretches.sizes)[stretch]
        tokens, residuals = np.zeros(units), np.zeros((units, len(words)))
        tokens[filled] = lengths * worth
        cells -= lengths[:, None] * (worth @ cells / tokens.sum())
        cells *= worth[:, None] * stretches.scale / stretches.deviations
        residuals[filled] = cells
        whitening, chance = stretches.whitening(cells / np.sqrt(tokens[filled, None]))
        votes = stretches.fair_votes
        spacing = float(votes @ (1 / rates) / votes.sum())
        return cls(words, votes, tokens, residuals, whitening, spacing, chance, len(starts))


def _frequent_words(totals: Ints) -> tuple[Ints, Floats]:
    """Choose the words to weigh, with votes that fade to nothing as a word becomes rare."""
    # In a very short text every word is rare, so rarity is also judged against the commonest.
    rare = min(_RARE_TOKENS, max(1, totals.max() * _RARE_SHARE))
    common = totals >= np.sort(totals)[-_MOST_WORDS:][0]
    words = np.flatnonzero(common & (totals > rare))
    # With the second factor, a sum over words is Pearson's chi-squared on k - 1 degrees.
    return words, (1 - rare / totals[words]) * (1 - totals[words] / totals[words].sum())


def _stretch_numbers(units: int, tokens: int) -> Ints:
    """Number each unit by the stretch that it joins."""
    most = min(units, _MOST_STRETCHES, max(tokens // _STRETCH_TOKENS, _FEWEST_STRETCHES))
    return np.arange(units) * most // units


@dataclass(frozen=True, eq=False)
class _Stretches:
    r"""Consecutive stretches of text, in which a rate has variance :math:`p (1 - p) (1/N + s)`."""

    counts: Floats
    sizes: Floats
    rates: Floats
    votes: Floats
    changes: tuple[int, ...] = ()  # The stretches after which a change is suspected.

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
        scaled = self._standard * np.sqrt(self.votes / self._dispersion)
        changes: list[int] = []
        pieces = [(0, len(scaled))]
        while pieces:
            start, stop = pieces.pop()
            contrasts = _contrasts(scaled[start:stop], self.tokens[start:stop])
            if not changes or contrasts.max(initial=0) > _CLEAR * self.votes.sum() + _MARGIN:
                changes.append(start + int(contrasts.argmax()))
                pieces += [(start, changes[-1] + 1), (changes[-1] + 1, stop)]
        return replace(self, changes=tuple(changes))

    @cached_property
    def deviations(self) -> Floats:
        """The standard deviation of each word's count in one token."""
        return np.sqrt(self.rates * (1 - self.rates))

    @cached_property
    def fair_votes(self) -> Floats:
        """The votes, less for a word that varies much: it follows the subject or the narrator."""
        votes = self.votes / np.sqrt(self._variances)
        return np.asarray(votes * votes.sum() / (votes @ votes))

    @cached_property
    def scale(self) -> Floats:
        """The factor that gives each word's standardised rate its vote for a variance."""
        return np.sqrt(self.fair_votes / self._variances)

    def whitening(self, units: Floats) -> tuple[Floats, float]:
        """Whiten the scaled `units` by their shrunk covariance, and give a cut's gain by chance."""
        values, axes = _principal_axes(units)
        words, freedom = self.fair_votes.sum(), len(units) - 1
        steps = ((self._steps * self.scale @ axes.T) ** 2).sum(axis=0) / max(1, len(self._steps))
        # The first axes of a few units are smooth by chance, so their steps alone are too small.
        usual = (steps.sum() or words) / min(freedom, words)
        ceilings = (1 + _AXIS_DRIFT * self._prose) * np.maximum(steps, usual)
        weight = _COVARIANCE * self._prose / self.fair_votes.mean()
        kept = 1 / (1 + weight * np.minimum(values / freedom, ceilings))
        spread = ((self._spread * self.scale @ axes.T) ** 2).sum(axis=0) / (len(self.sizes) - 1)
        # A covariance fitted to the units themselves evens out their contrasts, by its leverage.
        left = 1 - (1 - kept).sum() / freedom
        level = max(np.minimum(spread, ceilings) @ kept, (1 - self._prose) * words * left)
        matrix = np.eye(len(self.rates)) - axes.T * (1 - np.sqrt(kept)) @ axes
        return matrix * np.sqrt(words / left / level), float(words / left)

    @cached_property
    def _spread(self) -> Floats:
        """The standardised departures from the mean of the text."""
        centred = self._standard - self.tokens @ self._standard / self.tokens.sum()
        return np.asarray(centred * np.sqrt(self.tokens)[:, None])

    @cached_property
    def _variances(self) -> Floats:
        """Each word's variance over the text, as far as drift can explain it."""
        whole = _shrunk(self._spread, len(self.sizes) - 1)
        return np.clip(whole, self._sampled, (1 + _WORD_DRIFT * self._prose) * self._dispersion)

    @cached_property
    def _dispersion(self) -> Floats:
        """Each word's variance between neighbours, against that of the words in general."""
        return np.maximum(_shrunk(self._steps, len(self._steps)), self._sampled)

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
        shown = min(1.0, (len(self._steps) + 0.5) / _PRIOR_STEPS)
        return shown * min(1.0, (1 - self._sampled) / _PROSE_SHARE)

    @cached_property
    def _standard(self) -> Floats:
        return (self.counts / self.sizes[:, None] - self.rates) / self.deviations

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


def _shrunk(rows: Floats, freedom: int) -> Floats:
    """The variances of the columns, drawn towards one."""
    return np.asarray(((rows**2).sum(axis=0) + _PRIOR_STEPS) / (freedom + _PRIOR_STEPS))


def _principal_axes(rows: Floats) -> tuple[Floats, Floats]:
    """The axes along which `rows` vary, each with its sum of squares. Far faster than an SVD."""
    wide = len(rows) < rows.shape[1]
    values, vectors = np.linalg.eigh(rows @ rows.T if wide else rows.T @ rows)
    real = values > 1e-12 * values[-1]
    values, axes = values[real], vectors.T[real]
    return values, axes @ rows / np.sqrt(values)[:, None] if wide else axes


def _contrasts(values: Floats, weights: Floats) -> Floats:
    """The weighted sum of squares that a cut after each row of `values` would explain."""
    sums = ((values - weights @ values / weights.sum()) * weights[:, None]).cumsum(axis=0)[:-1]
    before, after = weights.cumsum()[:-1], weights[::-1].cumsum()[::-1][1:]
    return np.asarray((sums**2).sum(axis=1) * (1 / before + 1 / after))
