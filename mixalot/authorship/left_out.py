"""Texts against one author's works, each left out in turn and met at about the same length."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from scipy.special import ndtr

from mixalot.core.arrays import Floats, Ints, Rows, log_domain, running_totals
from mixalot.core.numerics.predictive import Standing
from mixalot.core.style.constants import GENERIC, LAWS
from mixalot.core.style.learning import learnt_from, totals_of
from mixalot.core.style.terms import Style

# From summed rows to their log distances from the author, and the least variance of those.
type Distance = Callable[[Rows], tuple[Floats, float]]
type Fold = tuple[range, Distance]

_MOST_FOLDS = 16  # With more works than this, a few are left out together.
_MOST_PASSAGES = 100  # Of a work; more would overlap or repeat what these show.
_SMALLEST_DISTANCE = 1e-12  # Rounding error; keeps the logarithm finite.


class Comparison(NamedTuple):
    """Some texts against one work, both measured from the other works."""

    work: int
    length: int  # That of the shorter, at which they meet.
    gaps: Floats  # How far each text's log distance exceeds the work's.
    within: float  # The variance of that from passage to passage, or from unequal lengths.
    least: float  # That of a chi-square with its degrees of freedom.


@dataclass(frozen=True, eq=False)
class Author:
    """One author's `works`, each the array of its rows: counts, or else `vectors` of length one."""

    works: list[Rows]
    prior: Style | None = None
    vectors: bool = False

    def sizes(self, rows: Rows) -> Ints:
        """The length of each row: its tokens, or one for a vector."""
        return np.ones(len(rows), np.int64) if self.vectors else np.asarray(rows.sum(axis=1))

    def folds(self) -> Iterator[Fold]:
        """Yield the positions of the works left out, and the distance learnt without them."""
        number = min(len(self.works), _MOST_FOLDS)
        for fold in range(number):
            rest = [work for i, work in enumerate(self.works) if i % number != fold]
            yield range(fold, len(self.works), number), self.distance(rest)

    @log_domain
    def distance(self, works: list[Rows]) -> Distance:
        """Learn how far a passage lies from the author of `works`."""
        totals = totals_of(works)
        if self.vectors:
            return partial(_cosine_distance, directions(totals.sum(axis=0)))
        style = learnt_from(self.prior, works, np.zeros(len(works), np.int64))
        precisions = 1 / (style.work + style.noise(totals.sum(axis=1)))
        errors = 1 / precisions.sum(axis=0)
        mean = (style.place(totals) * precisions).sum(axis=0) * errors
        return partial(_style_distance, style, mean, errors, totals.sum(axis=1).max())

    @log_domain
    def compare(self, fold: Fold, texts: Rows, sizes: Ints) -> list[Comparison]:
        """Compare `texts`, all in units of `sizes`, with each work that `fold` leaves out."""
        left_out, distance = fold
        found, measured = [], {}
        for work in left_out:
            rows = self.works[work]
            length = int(min(sizes.sum(), self.sizes(rows).sum()))
            own, least, own_length = self._own_distances(distance, rows, length)
            starts, stops, lengths = _runs(sizes, length)
            if (key := (len(starts), stops[0])) not in measured:
                measured[key] = distance(_summed(texts, starts, stops))[0].mean(axis=1)
            within = own.var() + self._unequal(own_length, lengths.mean())
            found.append(Comparison(work, length, measured[key] - own.mean(), within, least))
        return found

    @log_domain
    def ranks(self, fold: Fold, units: Rows) -> Floats:
        """For each work left out, give the share of its passages that are nearer than each unit."""
        left_out, distance = fold
        sizes, found = self.sizes(units), []
        measured, noise = distance(units)
        for work in left_out:
            own, _, length = self._own_distances(distance, self.works[work], int(np.median(sizes)))
            # A passage of just the right length is simply nearer or not.
            doubts = self._unequal(length, sizes) + noise * (
                1 - np.minimum(sizes / length, length / sizes)
            )
            found.append(ndtr((measured[:, None] - own) / np.sqrt(doubts + 1e-20)[:, None]).mean(1))
        return np.array(found)

    def _own_distances(
        self, distance: Distance, rows: Rows, length: int
    ) -> tuple[Floats, float, float]:
        starts, stops, lengths = _runs(self.sizes(rows), length)
        return *distance(_summed(rows, starts, stops)), float(lengths.mean())

    def _unequal(self, first: Any, second: Any) -> Any:
        """The variance that comes of trusting the model to carry one length to another."""
        unshared = 1 - np.minimum(first / second, second / first) ** LAWS.fade
        return (np.exp(GENERIC.misfit_spread) * unshared) ** 2


def pooled(comparisons: Sequence[Comparison]) -> Standing:
    """Pool the comparisons with every work, each weighing as much as its length."""
    _, lengths, gaps, within, least = map(np.array, zip(*comparisons, strict=True))
    weights = lengths / lengths.sum()
    # A few works can agree by chance more closely than a sum of squares allows.
    between = np.maximum(gaps.var(axis=0, ddof=1), weights @ (least - within))
    return Standing(weights @ gaps, between, weights @ within, weights)


def directions(vectors: Floats) -> Floats:
    """Scale each vector to length one. A zero vector stays zero."""
    norms = np.linalg.norm(vectors, axis=-1, keepdims=True)
    return np.asarray(vectors / np.where(norms > 0, norms, 1))


def _cosine_distance(centre: Floats, sums: Rows) -> tuple[Floats, float]:
    return np.log((1 - directions(sums) @ centre).clip(min=_SMALLEST_DISTANCE)), 2 / len(centre)


def _style_distance(
    style: Style, mean: Floats, errors: Floats, longest: float, sums: Rows
) -> tuple[Floats, float]:
    """The mean square of the whitened words, each weighed by what it can tell of an author."""
    counts = sums.reshape(-1, sums.shape[-1]).astype(float)
    # No work shows how near a much longer text should lie, so it gets the sampling of a shorter.
    own, variances = (
        style.work + style.noise(counts.sum(axis=1).clip(max=most)) + errors
        for most in (np.inf, 2 * longest)
    )
    squares = style.whitened((style.place(counts) - mean) / np.sqrt(variances)) ** 2
    squares += style.freedom * (1 - own / variances)
    weights = style.author / (style.author + variances)
    found = np.vecdot(squares, weights) / (weights @ style.freedom)
    usual = weights.mean(axis=0)
    freedom = (usual @ style.freedom) ** 2 / (usual**2 @ style.freedom)
    return np.log(found.clip(min=_SMALLEST_DISTANCE)).reshape(sums.shape[:-1]), float(2 / freedom)


def _runs(sizes: Ints, length: int) -> tuple[Ints, Ints, Ints]:
    """The starts, stops and lengths of the shortest runs of rows that reach `length`.

    The starts are spread over the work. A work shorter than `length` is one run.
    """
    edges = running_totals(sizes)
    stops = np.searchsorted(edges, edges[:-1] + min(length, edges[-1]))
    starts = np.flatnonzero(stops < len(edges))
    starts = starts[:: -(-len(starts) // _MOST_PASSAGES)]
    return starts, stops[starts], edges[stops[starts]] - edges[starts]


def _summed(rows: Rows, starts: Ints, stops: Ints) -> Rows:
    through = rows.cumsum(axis=-2)
    return np.asarray(through[..., stops - 1, :] - through[..., starts, :] + rows[..., starts, :])
