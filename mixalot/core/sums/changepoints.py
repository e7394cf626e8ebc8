"""Sums over every placement of contiguous boundaries, whatever scores the segments.

Position ``j`` lies after the first ``j`` units, so a segment ``(i, j)`` holds units ``i`` to
``j - 1`` and the cuts of ``n`` units fall at positions 1 to ``n - 1``.
"""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Protocol

import numpy as np

from mixalot.core.arrays import Bools, Floats, Ints, Track, log_domain, running_totals
from mixalot.core.limits import check_limit
from mixalot.core.numerics.special import log_sum_exp, normalised

MAX_UNITS = 50_000
MAX_SEGMENTS = 500
MAX_CUT_TERMS = 20_000_000_000

# Up to this many units the scores are kept (32 MB); past it each pass computes them afresh.
_KEPT_UNITS = 2_000

# A term this far below the largest, in logs, is lost in rounding even MAX_UNITS times over.
_NEGLIGIBLE = 48

BAND_ROWS = 64  # At most.
# The first and last position of a band of ends, and the band's scores: see `Scores.bands`.
type Band = tuple[int, int, Floats]


class Scores(Protocol):
    """The log evidence of every run of units as one segment."""

    @property
    def shared(self) -> float:
        """A term of every log evidence, which the scores leave out to keep their digits."""

    def bands(self, spans: Iterable[tuple[int, int]]) -> Iterator[Band]:
        """For consecutive spans ``(a, b)``, score ``(i, j)`` at ``[j - a - 1, i]``.

        The ends ``j`` run from ``a + 1`` to ``b`` and the starts from 0 to ``b - 1``. Entries with
        ``i >= j`` may hold any finite number.
        """

    def reversed(self) -> Scores:
        """The scores of the same units, last first."""

    def gains(self, start: int, cut: int, stop: int) -> tuple[float, Floats]:
        """The log factor for a `cut` in one segment, with all words and without each in turn."""


def placements(units: int, segments: int, min_length: int) -> int:
    """Count the ways to cut `units` into `segments` of `min_length` or more, if there are any.

    Examples
    --------
    >>> placements(5, 2, min_length=2)  # 2 + 3 and 3 + 2.
    2
    """
    return math.comb(units - segments * (min_length - 1) - 1, segments - 1)


def check_size(units: int, segments: int) -> None:
    """Refuse a sum that would take too long."""
    remedy = "Join neighbouring units, or analyse the text in parts."
    check_limit(units, MAX_UNITS, "units", remedy)
    check_limit(segments, MAX_SEGMENTS, "segments", "Lower max_segments.")
    terms = segments * units * units / 2
    check_limit(terms, MAX_CUT_TERMS, "terms in the sum over cuts", f"Lower max_segments. {remedy}")


@dataclass(frozen=True, eq=False)
class Changepoints:
    r"""The posterior over segmentations into at most `most` segments.

    Given the number of segments, every placement is as likely as any other. With :math:`Z(i, j)`
    the evidence of one segment, the first :math:`j` units in :math:`g` segments weigh

    .. math:: F_g(j) = \sum_{i < j} F_{g - 1}(i) Z(i, j), \qquad F_0(0) = 1.

    A segment holds at least `min_length` of the `counted` units. The others change no evidence:
    a cut that falls among them is as likely at one of their positions as at the next.
    """

    scores: Scores
    counted: Bools
    most: int
    min_length: int = 1
    track: Track = iter  # Wraps the spans of each pass, to show progress.

    @property
    def units(self) -> int:
        """The number of units."""
        return len(self.counted)

    @cached_property
    def log_weights(self) -> Floats:
        """The log evidence for 1 to `most` segments, less the scores' shared term."""
        n = int(self.counted.sum())
        ways = [math.log(placements(n, g, self.min_length)) for g in range(1, self.most + 1)]
        return np.subtract(self._forward[1:, -1], ways)

    def cut_probabilities(self, weights: Floats) -> Floats:
        """The probability of each cut, when 1 to `most` segments have probabilities `weights`."""
        return self._join(self._forward[:, 1:-1], self._backward[:, 1:-1], weights)

    @log_domain
    def any_cut(self, first: int, last: int, weights: Floats) -> float:
        """The probability of at least one cut at positions `first` to `last`.

        It is summed over where the earliest such cut falls, so that a tiny one keeps its digits.
        """
        earliest = np.full_like(self._forward, -np.inf)
        for a, b, band in self._bands():
            if a >= last:
                break
            for g in range(1, self.most if b >= first else 0):
                terms = band[:, :first] + self._forward[g - 1, :first]
                earliest[g, a + 1 : b + 1] = _log_row_sums(terms)
        inside = slice(first, last + 1)
        return min(1.0, self._join(earliest[:, inside], self._backward[:, inside], weights).sum())

    def best(self, segments: int) -> Ints:
        """The positions that bound the most probable placement of `segments`, from 0 to ``n``."""
        top = np.full((segments + 1, self.units + 1), -np.inf)
        top[0, 0] = 0.0
        start = np.zeros(top.shape, dtype=np.int64)
        for a, b, band in self._bands():
            # A cut among uncounted units competes with the weight of all their positions.
            whole = band - self._half_weights[a + 1 : b + 1, None] - self._half_weights[:b]
            for g in range(1, segments + 1):
                terms = whole + top[g - 1, :b]
                start[g, a + 1 : b + 1] = terms.argmax(axis=1)
                top[g, a + 1 : b + 1] = terms.max(axis=1)
        edges = [self.units]
        for g in range(segments, 0, -1):
            edges.append(int(start[g, edges[-1]]))
        return np.array(edges[::-1])

    @log_domain
    def draw(self, segments: Ints, rng: np.random.Generator) -> Bools:
        """Draw a placement for each number in `segments`: a row with True at its cuts."""
        cuts = np.zeros((len(segments), self.units - 1), dtype=bool)
        end = np.full(len(segments), self.units)
        for g in range(int(segments.max()), 1, -1):
            rows = np.flatnonzero(segments >= g)
            ends = end[rows]
            for a, b, band in self._bands():
                here = (a < ends) & (ends <= b)
                if here.any():
                    logs = band[ends[here] - a - 1] + self._forward[g - 1, :b]
                    below = normalised(logs).cumsum(axis=1)
                    end[rows[here]] = (below <= rng.random((len(logs), 1)) * below[:, -1:]).sum(1)
            cuts[rows, end[rows] - 1] = True
        return cuts

    @log_domain
    def _join(self, before: Floats, after: Floats, weights: Floats) -> Floats:
        """Sum, at each position, over the numbers of segments `before` and `after` it."""
        total = np.zeros(before.shape[1])
        for g in np.flatnonzero(weights) + 1:
            terms = before[1:g] + after[g - 1 : 0 : -1] - self._forward[g, -1]
            total += weights[g - 1] * np.exp(terms).sum(axis=0)
        return np.minimum(total, 1.0)

    @cached_property
    def _forward(self) -> Floats:
        return _sweep(self._bands(), self.units, self.most)

    @cached_property
    def _backward(self) -> Floats:
        """At ``[g, i]``, the log weight of the units from position ``i`` on in ``g`` segments."""
        if self.units > _KEPT_UNITS:
            mirror = Changepoints(
                self.scores.reversed(), self.counted[::-1], self.most, self.min_length, self.track
            )
            return mirror._forward[:, ::-1]
        bands = _slices(self._kept[::-1, ::-1].T, self._spans)
        return _sweep(bands, self.units, self.most)[:, ::-1]

    @cached_property
    def _spans(self) -> list[tuple[int, int]]:
        # Few enough rows for a band to stay in the processor's cache.
        rows = min(BAND_ROWS, max(4, 65_536 // self.units))
        return [(a, min(a + rows, self.units)) for a in range(0, self.units, rows)]

    @cached_property
    def _ranks(self) -> Ints:
        """The number of counted units before each position."""
        return np.asarray(running_totals(self.counted))

    @cached_property
    def _half_weights(self) -> Floats:
        """Half the log prior weight of a cut at each position, for the segment on either side."""
        half: Floats = -0.5 * np.log(np.bincount(self._ranks)[self._ranks])
        half[[0, -1]] = 0.0
        return half

    @cached_property
    def _kept(self) -> Floats:
        kept = np.full((self.units, self.units), -np.inf)
        for a, b, band in self._fresh_bands():
            kept[a:b, :b] = band
        return kept

    def _bands(self) -> Iterator[Band]:
        """Make one pass over the scores, with minus infinity for segments that are not allowed."""
        if self.units > _KEPT_UNITS:
            return self._fresh_bands()
        return _slices(self._kept, self._spans)

    def _fresh_bands(self) -> Iterator[Band]:
        latest_start = np.searchsorted(self._ranks, self._ranks - self.min_length, side="right") - 1
        uneven = not self.counted.all()
        for a, b, band in self.scores.bands(self.track(self._spans)):
            if uneven:
                band += self._half_weights[a + 1 : b + 1, None]
                band += self._half_weights[:b]
            late = latest_start[a + 1] + 1
            band[:, late:][np.arange(late, b) > latest_start[a + 1 : b + 1, None]] = -np.inf
            yield a, b, band


def _slices(scores: Floats, spans: list[tuple[int, int]]) -> Iterator[Band]:
    return ((a, b, np.ascontiguousarray(scores[a:b, :b])) for a, b in spans)


@log_domain
def _sweep(bands: Iterator[Band], units: int, most: int) -> Floats:
    """Compute ``log F_g(j)`` at ``[g, j]``. Of the last row only the last entry is ever needed."""
    table = np.full((most + 1, units + 1), -np.inf)
    table[0, 0] = 0.0
    for a, b, band in bands:
        table[1, a + 1 : b + 1] = band[:, 0]
        for g in range(2, most):
            table[g, a + 1 : b + 1] = _log_row_sums(band + table[g - 1, :b])
        if b == units:
            table[most, -1] = log_sum_exp(band[-1] + table[most - 1, :b])
    return table


def _log_row_sums(terms: Floats) -> Floats:
    """Do `log_sum_exp` on rows, skipping the negligible terms, which are most and the slowest."""
    peak = terms.max(axis=1)
    cells = np.flatnonzero(terms > (peak - _NEGLIGIBLE)[:, None])
    rows = cells // terms.shape[1]
    sums = np.bincount(rows, np.exp(terms.ravel()[cells] - peak[rows]), len(terms))
    return np.asarray(peak + np.log(sums))
