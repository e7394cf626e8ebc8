"""The evidence of every run of units when each segment draws its tokens from a fresh urn."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Self

import numpy as np
from gmpy2 import mpq
from numpy.lib.stride_tricks import sliding_window_view
lazy from scipy.sparse import csc_array

from mixalot.core.arrays import Floats, Ints, Matrix, log_domain, running_totals
from mixalot.core.limits import MAX_EXACT_SUM_BITS, check_exact_size, check_limit, check_memory
from mixalot.core.numerics.special import log_rising, log_rising_over_power, rising_table
from mixalot.core.sums.changepoints import BAND_ROWS, Band, placements
from mixalot.core.urn.source import Urn, exact_predictive, log_evidence, log_evidence_without_each

MAX_WORD_TERMS = 200_000_000_000
MAX_HELD_CUT_BITS = 500_000_000

_TABLE_ENTRIES = 10_000_000
_CACHED_CELLS = 65_536
_PAIRS_AT_ONCE = 4_000_000
# A word in fewer than this share of the units is cheaper by its pairs of occurrences.
_SPARSE_BELOW = 0.25
# The careful formula costs about this many table look-ups a word.
_CAREFUL_COST = 30
# Up to this many tokens, an error of one rounding for each is within the tolerance of a log.
_FEW_ROUNDINGS = 1_000_000


def dense(matrix: Matrix) -> Ints:
    """The counts as an array."""
    if isinstance(matrix, np.ndarray):
        return matrix
    check_memory(2 * matrix.shape[0] * matrix.shape[1], "the unpacked units", "Keep fewer words.")
    return matrix.toarray()


@dataclass(frozen=True, eq=False)
class UrnScores:
    r"""Score a segment by :math:`\log [\prod_v (a_v)_{U_v} / (\sum a)_N]`, from a table of logs."""

    counts: Matrix
    urn: Urn

    def reversed(self) -> Self:
        """The scores of the same units, last first."""
        return type(self)(self.counts[::-1], self.urn)

    @cached_property
    def shared(self) -> float:
        """Under a strong prior, the log probability of all the tokens at the prior's own rates."""
        totals = np.asarray(self.counts.sum(axis=0))[None]
        return float(log_evidence(Urn(self.urn.balls, 0), totals)[0]) if self._strong else 0.0

    def bands(self, spans: Iterable[tuple[int, int]]) -> Iterator[Band]:
        """Score the segments that end in each span."""
        units, k = self.counts.shape
        tokens = running_totals(np.asarray(self.counts.sum(axis=1)))
        totals = np.asarray(self.counts.sum(axis=0))
        entries = totals.max() if len(set(self.urn.balls)) == 1 else tokens[-1]
        if entries > min(_TABLE_ENTRIES, 10_000 + units * units * k) or self._cancels:
            yield from self._careful_bands(spans)
            return
        log_weight = log_rising_over_power if self._strong else log_rising
        table, offsets = rising_table(self.urn.parameters, totals, log_weight)
        spread = np.asarray((self.counts > 0).sum(axis=0)) / units
        rare = (spread < _SPARSE_BELOW) & (units > 100)
        _check_lookups(units, np.where(rare, (spread / _SPARSE_BELOW) ** 2, 1).sum())
        # Led by a unit of zeros for each row that a band can have: see `_common_terms`.
        common = np.pad(dense(self.counts[:, ~rare]), [(BAND_ROWS, 0), (0, 0)]).cumsum(axis=0)
        pairs = _Pairs(self.counts[:, rare], table, offsets[rare]) if rare.any() else None
        normaliser = partial(log_weight, self.urn.total / self.urn.step)
        if tokens[-1] < min(_TABLE_ENTRIES, units * units / 2):
            lengths = np.array_split(np.arange(tokens[-1] + 1), 1 + tokens[-1] // _CACHED_CELLS)
            normaliser = partial(np.take, np.concatenate([normaliser(n) for n in lengths]))
        for a, b in spans:
            band = -normaliser(np.maximum(tokens[a + 1 : b + 1, None] - tokens[:b], 0))
            if not rare.all():
                band += _common_terms(common, table, offsets[~rare], a, b)
            if pairs is not None:
                band += pairs.advance(a, b)
            yield a, b, band

    @log_domain
    def gains(self, start: int, cut: int, stop: int) -> tuple[float, Floats]:
        """The log factor for a `cut` in one segment, with all words and without each in turn."""
        left = np.asarray(self.counts[start:cut].sum(axis=0))
        right = np.asarray(self.counts[cut:stop].sum(axis=0))
        parts, signs = np.array([left, right, left + right]), np.array([1, 1, -1])
        value = float(signs @ log_evidence(self.urn, parts))
        return value, signs @ log_evidence_without_each(self.urn, parts)

    @cached_property
    def _strong(self) -> bool:
        """Whether the prior outweighs the text, so that large evidences differ by very little."""
        total = int(self.counts.sum())
        outweighs = self.urn.total > total * self.urn.step
        return outweighs and (total <= _FEW_ROUNDINGS or not self._cancels)

    @cached_property
    def _cancels(self) -> bool:
        """Whether single words so fill long units that large logs would nearly cancel."""
        total = int(self.counts.sum())
        return total > 50_000 and bool(self.counts.max(axis=1).sum() > 0.98 * total)

    def _careful_bands(self, spans: Iterable[tuple[int, int]]) -> Iterator[Band]:
        units, k = self.counts.shape
        _check_lookups(units, _CAREFUL_COST * k)
        totals = running_totals(dense(self.counts))
        for a, b in spans:
            band = np.zeros((b - a, b))
            for j in range(a + 1, b + 1):
                blocks = np.array_split(totals[:j], min(j, 1 + j * k // _PAIRS_AT_ONCE))
                logs = [self._careful_scores(totals[j] - block) for block in blocks]
                band[j - a - 1, :j] = np.concatenate(logs)
            yield a, b, band

    def _careful_scores(self, counts: Ints) -> Floats:
        if not self._strong:
            return log_evidence(self.urn, counts)
        logs: Floats = log_rising_over_power(self.urn.parameters, counts).sum(axis=1)
        logs -= log_rising_over_power(self.urn.total / self.urn.step, counts.sum(axis=1))
        return logs


def _check_lookups(units: int, words: float) -> None:
    remedy = "Join neighbouring units, or keep fewer words."
    check_limit(
        units * units / 2 * words, MAX_WORD_TERMS, "terms in the segments' evidences", remedy
    )


def _common_terms(totals: Ints, table: Floats, offsets: Ints, a: int, b: int) -> Floats:
    """Sum the words' terms for a band, from their running `totals` after `BAND_ROWS` of zeros.

    It goes by diagonals, the segments of one length. Their starts lie together in memory as their
    ends do, so the subtraction is one long loop and the sum over words a matrix product.
    """
    rows, k = b - a, len(offsets)
    ends = (totals[BAND_ROWS + a : BAND_ROWS + b] + offsets).ravel()
    starts = sliding_window_view(totals[BAND_ROWS - rows : BAND_ROWS + b - 1].ravel(), rows * k)[
        ::k
    ]
    step, ones = min(b, max(1, _CACHED_CELLS // len(ends))), np.ones(k)
    index, terms = np.empty((step, len(ends)), dtype=np.int64), np.empty((step, len(ends)))
    diagonals = np.zeros((b + rows, rows))
    for first in range(0, b, step):
        n = min(step, b - first)
        np.subtract(ends, starts[first : first + n], out=index[:n])
        table.take(index[:n], out=terms[:n], mode="wrap")  # Any mode but "raise" spares a copy.
        np.matmul(terms[:n].reshape(-1, k), ones, out=diagonals[first : first + n].ravel())
    return np.array([diagonals[rows - 1 - row :, row][:b] for row in range(rows)])


class _Pairs:
    """The rare words' terms, at a cost set by their occurrences and not by the vocabulary.

    A word's term changes only when a segment's start or end passes one of its occurrences. Its
    mixed second difference is therefore zero except at pairs of them, and two running sums of
    those differences give back every segment's total.
    """

    def __init__(self, counts: Matrix, table: Floats, offsets: Ints) -> None:
        columns = csc_array(counts)
        columns.sort_indices()
        words = np.repeat(np.arange(len(offsets)), np.diff(columns.indptr))
        # An occurrence is a word in a unit. They are listed word by word.
        self.unit, self.totals = columns.indices.astype(np.int64), running_totals(columns.data)
        self.first, self.offset = columns.indptr[words], offsets[words]
        self.by_unit = np.argsort(self.unit, kind="stable")
        self.bounds = running_totals(np.bincount(self.unit, minlength=counts.shape[0]))
        self.table, self.last_row = table, np.zeros(0)

    def advance(self, a: int, b: int) -> Floats:
        """Give the band of the ends after `a` up to `b`, which must follow the band before."""
        late, step = self.by_unit[self.bounds[a] : self.bounds[b]], 1 + _PAIRS_AT_ONCE // b
        grid = np.zeros((b - a) * b)
        for start in range(0, len(late), step):
            ends, starts, changes = self._differences(late[start : start + step])
            grid += np.bincount((ends - a) * b + starts, changes, len(grid))
        band: Floats = grid.reshape(b - a, b)[:, ::-1].cumsum(axis=1)[:, ::-1]
        band[0, :a] += self.last_row
        for row in range(1, b - a):  # Several times faster than cumsum down a short axis.
            band[row] += band[row - 1]
        self.last_row = band[-1]
        return band

    def _differences(self, late: Ints) -> tuple[Ints, Ints, Floats]:
        """Pair each `late` occurrence with those of its word so far: two units and a difference."""
        partners = late - self.first[late] + 1
        stops = partners.cumsum()
        early = np.arange(stops[-1]) + np.repeat(late + 1 - stops, partners)
        # What the late occurrence adds to a segment that starts at the early one.
        index = np.repeat(self.totals[late] + self.offset[late], partners) - self.totals[early]
        added = np.repeat(self.totals[late + 1] - self.totals[late], partners)
        steps = self.table[index + added] - self.table[index]
        changes = steps.copy()
        changes[:-1] -= steps[1:]
        changes[stops - 1] = steps[stops - 1]
        return np.repeat(self.unit[late], partners), self.unit[early], changes


@dataclass(frozen=True, eq=False)
class ExactSegments:
    """The same sum over cuts in rationals, done on first use."""

    scores: UrnScores
    most: int
    min_length: int

    def mixture(self, weights: tuple[mpq, ...]) -> mpq:
        """The evidence when 1 to `most` segments have the prior probabilities `weights`."""
        return sum((w * z for w, z in zip(weights, self._evidences, strict=True)), mpq(0))

    @cached_property
    def _evidences(self) -> list[mpq]:
        counts, urn = self.scores.counts, self.scores.urn
        units, bits = counts.shape[0], urn.bits(int(counts.sum()))
        check_exact_size(bits)
        check_exact_size(bits * units * self.most, MAX_HELD_CUT_BITS)
        check_exact_size(units * units / 2 * self.most * (bits + 5_000), MAX_EXACT_SUM_BITS)
        rows = dense(counts)
        totals = running_totals(rows)
        forward = [[mpq(j == g == 0) for j in range(units + 1)] for g in range(self.most + 1)]
        segments: list[mpq] = []  # By their start, those that end at j.
        for j in range(1, units + 1):
            segments = [
                z * exact_predictive(urn, totals[j - 1] - totals[i], rows[j - 1])
                for i, z in enumerate([*segments, mpq(1)])
            ]
            allowed = segments[: max(0, j - self.min_length + 1)]
            for g in range(1, self.most + (j == units)):
                terms = (f * z for f, z in zip(forward[g - 1], allowed, strict=False))
                forward[g][j] = sum(terms, mpq(0))
        return [
            forward[g][units] / placements(units, g, self.min_length)
            for g in range(1, self.most + 1)
        ]
