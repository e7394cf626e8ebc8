"""How far passages lie from one author: in word counts, or in real-valued vectors."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from scipy.special import gammaln, xlogy

from mixalot.core.arrays import Floats, Ints, log_domain

# A passage's excess over sampling noise grows as a power of its length: the first if each work
# has its own rates, lower if words come in bursts. Shortening the text by the steepest law, and
# the references by a gentle one, errs towards accepting the text.
TEXT_GROWTH, REFERENCE_GROWTH = 1.0, 0.5

_MOST_PASSAGES = 200  # Of a work; more would overlap or repeat what these show.
_BLOCK_TOKENS = 500  # Shorter stretches show little but sampling noise.
_PRIOR_BLOCKS = 4  # The weight of the median dispersion in each word's own.
_CORRELATION_WEIGHT = 1 / 3
_MOST_CORRELATED_BLOCKS = 300  # The cost of the correlations is cubic in their number.
_SMALLEST_DISTANCE = 1e-12  # Rounding error; keeps the logarithm finite.


class Distances(NamedTuple):
    """The distances of some passages, their lengths, and their degrees of freedom."""

    values: Floats
    lengths: Ints
    freedom: Floats

    def shortened(self, lengths: Ints | int, growth: float) -> tuple[Floats, Floats]:
        """Give the mean and variance of the log distance of a part of each, `lengths` long.

        A part keeps some of the whole's deviation and gains fresh sampling noise, which makes its
        distance a noncentral chi-square. Its first two moments are matched to a log-normal.
        """
        kept = (lengths / self.lengths) ** growth
        inherited, fresh = kept * self.values, 1 - kept
        mean = np.maximum(inherited + fresh, _SMALLEST_DISTANCE)
        variance = np.log1p((4 * inherited + 2 * fresh) * fresh / (self.freedom * mean**2))
        return np.log(mean) - variance / 2, variance


def runs(rows: NDArray[Any], sizes: Ints, length: int) -> tuple[NDArray[Any], Ints]:
    """Add up the shortest run of `rows` that reaches `length`, from starts spread over a work.

    Returns the sums and their lengths. A work shorter than `length` is one run. Axes before the
    last two hold further works whose rows have the same `sizes`.
    """
    edges = np.concatenate([[0], sizes.cumsum()])
    stops = np.searchsorted(edges, edges[:-1] + min(length, edges[-1]))
    starts = np.flatnonzero(stops < len(edges))
    starts = starts[:: -(-len(starts) // _MOST_PASSAGES)]
    stops = stops[starts]
    through = rows.cumsum(axis=-2)
    sums = through[..., stops - 1, :] - through[..., starts, :] + rows[..., starts, :]
    return sums, edges[stops] - edges[starts]


@dataclass(frozen=True, eq=False)
class WordDistance:
    """A Mahalanobis distance of root counts, as a multiple of what sampling alone would give."""

    rates: Floats
    tokens: int
    scales: Floats
    shared: Floats  # The precision of scaled residuals is the identity less shared.T @ shared.

    @staticmethod
    def sizes(rows: Ints) -> Ints:
        """The length of each row, in tokens."""
        return np.asarray(rows.sum(axis=1))

    @staticmethod
    def blocks(works: Sequence[Ints]) -> list[Ints]:
        """Merge each work's rows into the stretches that dispersions are learnt from."""
        size = max(_BLOCK_TOKENS, sum(int(work.sum()) for work in works) // _MOST_PASSAGES)
        merged = []
        for work in works:
            sizes = work.sum(axis=1)
            block = (sizes.cumsum() - sizes / 2) * max(int(sizes.sum()) // size, 1) // sizes.sum()
            merged.append(np.add.reduceat(work, np.unique(block, return_index=True)[1]))
        return merged

    @classmethod
    def fit(cls, blocks: Ints) -> Self:
        """Learn an author's rates, and how the words scatter about them."""
        tokens = int(blocks.sum())
        rates = (blocks.sum(axis=0) + 0.5) / tokens
        expected: Floats = np.asarray(cls.sizes(blocks)[:, None] * rates)
        scatter = ((blocks - expected) ** 2 / expected).sum(axis=0)
        freedom = len(blocks) - 1
        typical = max(float(np.median(scatter)) / max(freedom, 1), 1)
        dispersions = (scatter + _PRIOR_BLOCKS * typical) / (freedom + _PRIOR_BLOCKS)
        scales = np.maximum(dispersions, 1) ** -0.5
        some = slice(None, None, -(-len(blocks) // _MOST_CORRELATED_BLOCKS))
        residuals = _root_residuals(blocks[some], expected[some])[0] * scales
        # The covariance is shrunk to a multiple of the identity, and inverted by Woodbury's rule.
        average = max((residuals**2).sum() / len(rates), len(residuals) - 1, 1)
        ridge = (1 / _CORRELATION_WEIGHT - 1) * average
        gram = residuals @ residuals.T + ridge * np.eye(len(residuals))
        return cls(rates, tokens, scales, np.linalg.solve(np.linalg.cholesky(gram), residuals))

    def __call__(self, sums: Ints, lengths: Ints) -> Distances:
        """Measure the passages whose counts are `sums`."""
        residuals, variances = _root_residuals(sums, lengths[..., None] * self.rates)
        residuals *= self.scales
        squares = (residuals**2).sum(axis=-1) - ((residuals @ self.shared.T) ** 2).sum(axis=-1)
        noise = variances * (self.scales**2 * (1 - (self.shared**2).sum(axis=0)))
        total = noise.sum(axis=-1)
        # The author's rates are a sample too.
        ratios = squares / (total * (1 + lengths / self.tokens))
        return Distances(ratios, lengths, total**2 / (noise**2).sum(axis=-1))


@dataclass(frozen=True, eq=False)
class CosineDistance:
    """The cosine distance of a passage's mean vector from an author's."""

    centre: Floats

    @staticmethod
    def sizes(rows: Floats) -> Ints:
        """The length of each row: one unit."""
        return np.ones(len(rows), dtype=np.int64)

    @staticmethod
    def blocks(works: Sequence[Floats]) -> list[Floats]:
        """Add up each work's vectors."""
        return [work.sum(axis=0, keepdims=True) for work in works]

    @classmethod
    def fit(cls, blocks: Floats) -> Self:
        """Learn an author's direction."""
        return cls(directions(blocks.sum(axis=0)))

    def __call__(self, sums: Floats, lengths: Ints) -> Distances:
        """Measure the passages whose vectors add up to `sums`."""
        freedom = np.full(lengths.shape, float(len(self.centre)))
        return Distances(1 - directions(sums) @ self.centre, lengths, freedom)


def directions(vectors: Floats) -> Floats:
    """Scale each vector to length one. A zero vector stays zero."""
    norms = np.linalg.norm(vectors, axis=-1, keepdims=True)
    return np.asarray(vectors / np.where(norms > 0, norms, 1))


def _root_residuals(counts: Ints, expected: Floats) -> tuple[Floats, Floats]:
    """Give ``2 sqrt(counts)`` less its mean under Poisson sampling, and its variance."""
    biases, variances = _poisson_roots()
    roots = np.sqrt(expected)
    nearest = np.rint(roots / (1 + roots) * (len(biases) - 1)).astype(np.intp)
    return 2 * (np.sqrt(counts) - roots) - biases[nearest], variances[nearest]


@cache
@log_domain
def _poisson_roots() -> tuple[Floats, Floats]:
    """Tabulate the mean and variance of ``2 (sqrt(X) - r)`` for X of mean ``r**2``.

    The table is even in ``r / (1 + r)``, so that one covers every mean.
    """
    grid = np.linspace(0, 1, 2001).clip(1e-4, 1 - 1e-4)
    roots = grid / (1 - grid)
    biases, variances = -1 / (4 * roots), 1 + 3 / (8 * roots**2)  # Good to 1e-3 from a mean of 36.
    small, x = roots < 6, np.arange(90.0)[:, None]
    means = roots[small] ** 2
    masses = np.exp(xlogy(x, means) - means - gammaln(x + 1))
    first = (masses * np.sqrt(x)).sum(axis=0)
    biases[small], variances[small] = 2 * (first - roots[small]), 4 * (means - first**2)
    return biases, variances
