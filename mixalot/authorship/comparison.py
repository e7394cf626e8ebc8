"""Texts against one author's works, each left out in turn and met at the same length."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy.special import ndtr

from mixalot.authorship.distances import (
    REFERENCE_GROWTH,
    TEXT_GROWTH,
    CosineDistance,
    Distances,
    WordDistance,
    runs,
)
from mixalot.core.arrays import Floats, Ints, log_domain
from mixalot.core.predictive import Standing

Rows: TypeAlias = NDArray[Any]
Distance: TypeAlias = WordDistance | CosineDistance
Fold: TypeAlias = tuple[range, Distance]

_MOST_FOLDS = 64  # With more works than this, a few are left out together.


class Comparison(NamedTuple):
    """Some texts against one work, both measured from the other works."""

    work: int
    length: int  # That of the shorter, at which they meet.
    gaps: Floats  # How far each text's log distance exceeds the work's.
    raw_gaps: Floats  # The same, but with no row of a text shortened by a law.
    within: float  # The variance of the work's log distance from passage to passage.
    least: float  # That of a chi-square with its degrees of freedom.


@dataclass(frozen=True, eq=False)
class Author:
    """One author's `works`, each the array of its rows, and the `kind` of distance to use."""

    works: Sequence[Rows]
    kind: type[Distance]

    def folds(self) -> Iterator[Fold]:
        """Yield the positions of the works left out, and the distance learnt without them."""
        blocks = self.kind.blocks(self.works)
        n_folds = min(len(blocks), _MOST_FOLDS)
        folds = np.repeat(np.arange(len(blocks)) % n_folds, [len(rows) for rows in blocks])
        stacked: Any = np.concatenate(blocks)
        for fold in range(n_folds):
            yield range(fold, len(blocks), n_folds), self.kind.fit(stacked[folds != fold])

    @log_domain
    def compare(self, fold: Fold, texts: Rows, sizes: Ints) -> list[Comparison]:
        """Compare `texts`, all in units of `sizes`, with each work that `fold` leaves out."""
        left_out, distance = fold
        found = []
        for work in left_out:
            length = int(min(sizes.sum(), self.kind.sizes(self.works[work]).sum()))
            passages = self._passages(distance, work, length)
            own, noise = passages.shortened(length, REFERENCE_GROWTH)
            measured = distance(*runs(texts, sizes, length))
            gaps, raw_gaps = (
                measured.shortened(length, growth)[0].mean(axis=1) - own.mean()
                for growth in (TEXT_GROWTH, 0)
            )
            within, least = noise.mean() + own.var(), 2 / passages.freedom.mean()
            found.append(Comparison(work, length, gaps, raw_gaps, within, least))
        return found

    @log_domain
    def ranks(self, fold: Fold, units: Rows) -> Floats:
        """For each work left out, give the share of its passages that are nearer than each unit."""
        left_out, distance = fold
        sizes = self.kind.sizes(units)
        measured = distance(units[:, None], sizes[:, None])
        found = np.empty((len(left_out), len(units)))
        for row, work in zip(found, left_out, strict=True):
            passages = self._passages(distance, work, int(np.median(sizes)))
            lengths = np.minimum(sizes[:, None], passages.lengths)
            own, noise = passages.shortened(lengths, REFERENCE_GROWTH)
            theirs, _ = measured.shortened(lengths, TEXT_GROWTH)
            # A passage of just the right length has no noise, and is simply nearer or not.
            row[:] = ndtr((theirs - own) / np.sqrt(noise + 1e-20)).mean(axis=1)
        return found

    def _passages(self, distance: Distance, work: int, length: int) -> Distances:
        rows = self.works[work]
        return distance(*runs(rows, self.kind.sizes(rows), length))


def pooled(comparisons: Sequence[Comparison]) -> Standing:
    """Pool the comparisons with every work, each weighing as much as its length."""
    _, lengths, gaps, raw_gaps, within, least = map(np.array, zip(*comparisons, strict=True))
    weights = lengths / lengths.sum()
    # Shortening a text by different amounts would pass for a spread among the works.
    between = raw_gaps.var(axis=0, ddof=1)
    # A few works can agree by chance more closely than a sum of squares allows.
    between = np.maximum(between, weights @ (least - within))
    return Standing(weights @ gaps, between, weights @ within, weights)
