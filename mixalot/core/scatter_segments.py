"""The quasi-evidence of every run of units, when rates scatter within a source."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from mixalot.core.arrays import Floats
from mixalot.core.changepoints import Band
from mixalot.core.scatter import Scatter

# The prior on a segment's rates is centred on the text's own. It is worth this many independent
# tokens, or this share of a short text, times the root of the number of words: the more words,
# the less chance can move their mean square, and the smaller the change worth looking for.
_PRIOR_TOKENS, _PRIOR_SHARE, _FEWEST_WORDS = 57, 1 / 240, 35
# In a text of more independent tokens than this, drift has longer to run, and the prior widens.
_LONG_TEXT = 16_000
# The scatter is only estimated, which a handful of words cannot average out: a segment pays for
# this many more.
_SPARE_WORDS = 2
_PRODUCT_ROWS = 96


@dataclass(frozen=True, eq=False)
class ScatterScores:
    r"""Score a segment by a normal marginal likelihood, against the text's own rates.

    With :math:`S` the sum of its whitened residuals, :math:`W` its independent tokens,
    :math:`W_0` those of the prior and :math:`d` the effective number of words,

    .. math:: \log Z = \frac{|S|^2}{2 (W + W_0)} - \frac{d + 2}{2} \log(1 + W / W_0).
    """

    scatter: Scatter
    k: int  # The number of words, weighed or not.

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
            yield a, b, self._score(squares, lengths, scatter.votes.sum())

    def gains(self, start: int, cut: int, stop: int) -> tuple[float, Floats]:
        """The log factor for a `cut` in one segment, with all words and without each in turn."""
        scatter, signs = self.scatter, np.array([1, 1, -1])
        parts = [slice(start, cut), slice(cut, stop), slice(start, stop)]
        sums = np.array([scatter.residuals[part].sum(axis=0) for part in parts])
        tokens = np.array([[scatter.tokens[part].sum()] for part in parts])
        precision = scatter.whitening @ scatter.whitening
        pulls = sums @ precision
        squares = (pulls * sums).sum(axis=1, keepdims=True)
        value = float(signs @ self._score(squares, tokens, scatter.votes.sum())[:, 0])
        without = np.full(self.k, value)
        # Striking a word from a covariance is a change of rank one to its inverse.
        rest = squares - pulls**2 / precision.diagonal()
        without[scatter.words] = signs @ self._score(
            rest, tokens, scatter.votes.sum() - scatter.votes
        )
        return value, without

    @cached_property
    def _prior_tokens(self) -> float:
        tokens = float(self.scatter.tokens.sum())
        worth = min(_PRIOR_TOKENS, _PRIOR_SHARE * tokens) * min(1, math.sqrt(_LONG_TEXT / tokens))
        return worth * math.sqrt(max(self.scatter.votes.sum() + _SPARE_WORDS, _FEWEST_WORDS))

    def _score(self, squares: Floats, tokens: Floats, words: float | Floats) -> Floats:
        # Counts are far from normal until a word is expected once, so no segment counts as shorter.
        total = np.maximum(tokens, self.scatter.spacing) + self._prior_tokens
        return (squares / total - (words + _SPARE_WORDS) * np.log(total / self._prior_tokens)) / 2
