"""The quasi-evidence of every run of units, when rates scatter within a source."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from mixalot.core.arrays import Floats
from mixalot.core.scatter import Scatter
from mixalot.core.sums.changepoints import Band

# Drift lets a cut explain more than chance does: by this, times this power of the product of the
# numbers of words and of stretches.
_DRIFT, _SIZE_POWER = 0.155, 0.75
# A few stretches or words cannot average out an error in the scatter, so they count as more.
_SPARE_STRETCHES, _FEWEST_WORDS, _FEWEST_CELLS = 14, 20, 240
# Past this many independent tokens, times the root of the number of words, drift has longer to run.
_LONG_TEXT = 2800
# Units that are joined into stretches show drift's directions poorly, so less is whitened away.
_MOST_JOINED = 5
# Changes that are whitened together mask one another, so further cuts pay a little less.
_MASKING = 0.2
_PRODUCT_ROWS = 96


@dataclass(frozen=True, eq=False)
class ScatterScores:
    r"""Score a segment by the normal likelihood of its own rates, against the text's.

    With :math:`S` the sum of its whitened residuals and :math:`W` its independent tokens,
    :math:`\log Z = |S|^2 / 2W`. The cuts then pay for what chance and drift would explain.
    """

    scatter: Scatter
    k: int  # The number of words, weighed or not.
    shared = 0.0

    def reversed(self) -> Self:
        """The scores of the same units, last first."""
        tokens, residuals = self.scatter.tokens[::-1], self.scatter.residuals[::-1]
        return replace(self, scatter=replace(self.scatter, tokens=tokens, residuals=residuals))

    def bands(self, spans: Iterable[tuple[int, int]]) -> Iterator[Band]:
        """Score the segments that end in each span, from the inner products of running sums."""
        scatter = self.scatter
        sums = np.zeros((len(scatter.tokens) + 1, len(scatter.words)))
        np.cumsum(scatter.residuals @ scatter.whitening, axis=0, out=sums[1:])
        norms = np.einsum("ij,ij->i", sums, sums)
        tokens = np.append(0, scatter.tokens.cumsum())
        top, products = 0, np.zeros((0, 0))
        for a, b in spans:
            if b > top + len(products):  # A thin product is slow, so one serves several bands.
                top, stop = a, max(b, a + _PRODUCT_ROWS)
                products = (-2 * sums[a + 1 : stop + 1]) @ sums[:stop].T
            squares = products[a - top : b - top, :b] + norms[a + 1 : b + 1, None]
            squares += norms[:b]
            lengths = np.abs(tokens[a + 1 : b + 1, None] - tokens[:b])
            yield a, b, self._score(squares, lengths)

    def gains(self, start: int, cut: int, stop: int) -> tuple[float, Floats]:
        """The log factor for a `cut` in one segment, with all words and without each in turn."""
        scatter, signs = self.scatter, np.array([1, 1, -1])
        parts = [slice(start, cut), slice(cut, stop), slice(start, stop)]
        sums = np.array([scatter.residuals[part].sum(axis=0) for part in parts])
        tokens = np.array([[scatter.tokens[part].sum()] for part in parts])
        precision = scatter.whitening @ scatter.whitening
        pulls = sums @ precision
        squares = (pulls * sums).sum(axis=1, keepdims=True)
        price = -float(self.log_by_number(2)[1])
        value = float(signs @ self._score(squares, tokens)[:, 0]) - price
        without = np.full(self.k, value)
        # Striking a word from a covariance is a change of rank one to its inverse.
        rest = signs @ self._score(squares - pulls**2 / precision.diagonal(), tokens)
        # The word also takes with it its share of the units' scatter, and so of the price.
        filled = scatter.tokens > 0
        units = scatter.residuals[filled] / np.sqrt(scatter.tokens[filled, None])
        unit_pulls = units @ precision
        total = np.vdot(unit_pulls, units) or 1
        shares = (unit_pulls**2).sum(axis=0) / precision.diagonal() / total
        without[scatter.words] = rest - price * (1 - shares)
        return value, without

    def log_by_number(self, most: int) -> Floats:
        """Charge 1 to `most` segments for what their cuts would explain within one source."""
        scatter, cuts = self.scatter, np.arange(most)
        words = max(scatter.votes.sum(), _FEWEST_WORDS, _FEWEST_CELLS / scatter.stretches)
        length = scatter.tokens.sum() / (_LONG_TEXT * math.sqrt(words))
        joined = min(np.count_nonzero(scatter.tokens) / scatter.stretches, _MOST_JOINED)
        drift = _DRIFT * (words * (scatter.stretches + _SPARE_STRETCHES)) ** _SIZE_POWER
        drift *= max(math.sqrt(length), math.cbrt(joined))
        leverage = 1 - scatter.votes.sum() / scatter.chance
        return np.asarray(-(scatter.chance * cuts + drift * cuts ** (1 - _MASKING * leverage)) / 2)

    def _score(self, squares: Floats, tokens: Floats) -> Floats:
        # Counts are far from normal until a word is expected once, so no segment counts as shorter.
        return np.asarray(squares / (2 * np.maximum(tokens, self.scatter.spacing)))
