"""Texts against one author's works, each left out in turn and met at the same length."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy.special import ndtr

from mixalot.calibration.distances import (
    REFERENCE_GROWTH,
    TEXT_GROWTH,
    CosineDistance,
    Distances,
    WordDistance,
    runs,
)
from mixalot.core.arrays import Floats, Ints, log_domain

Rows: TypeAlias = NDArray[Any]
Distance: TypeAlias = WordDistance | CosineDistance

_MOST_FOLDS = 64  # With more works than this, a few are left out together.


@dataclass(frozen=True, eq=False)
class Author:
    """One author's `works`, each the array of its rows, and the `kind` of distance to use."""

    works: Sequence[Rows]
    kind: type[Distance]

    def folds(self) -> Iterator[tuple[range, Distance]]:
        """Yield the positions of the works left out, and the distance learnt without them."""
        blocks = self.kind.blocks(self.works)
        n_folds = min(len(blocks), _MOST_FOLDS)
        folds = np.repeat(np.arange(len(blocks)) % n_folds, [len(rows) for rows in blocks])
        stacked: Any = np.concatenate(blocks)
        for fold in range(n_folds):
            yield range(fold, len(blocks), n_folds), self.kind.fit(stacked[folds != fold])

    @log_domain
    def gaps(self, fold: tuple[range, Distance], texts: Rows, sizes: Ints) -> Floats:
        """Compare `texts`, all in units of `sizes`, with each work that `fold` leaves out.

        Both are measured from the remaining works, at the length of the shorter. For each work
        the result holds two rows, with an entry a text: how far the text's log distance exceeds
        the work's, and the variance of the work's from passage to passage.
        """
        left_out, distance = fold
        found = np.empty((len(left_out), 2, len(texts)))
        for row, work in zip(found, left_out, strict=True):
            length = min(sizes.sum(), self.kind.sizes(self.works[work]).sum())
            own, noise = self._passages(distance, work, length).shortened(length, REFERENCE_GROWTH)
            theirs, _ = distance(*runs(texts, sizes, length)).shortened(length, TEXT_GROWTH)
            row[0], row[1] = theirs.mean(axis=1) - own.mean(), noise.mean() + own.var()
        return found

    @log_domain
    def ranks(self, fold: tuple[range, Distance], units: Rows) -> Floats:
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
