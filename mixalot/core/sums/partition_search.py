"""A search among partitions, for more items than can be summed over."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mixalot.core.arrays import Floats, Ints, log_domain
from mixalot.core.numerics.special import normalised

# From the summed rows of some groups, a group each along the first axis, to their log weights.
type Score = Callable[[NDArray[Any]], Floats]

# A move must gain more than rounding could, relative to the weights, or the search might cycle.
_LEAST_GAIN = 1e-12
# Partitions this many nats behind the best of the merges are not worth improving.
_REACH = 50.0


@dataclass(frozen=True, eq=False)
class PartitionSearch:
    """The heaviest partition found for each number of groups, in place of the sum over all.

    Row ``g - 1`` of `labels` has ``g`` groups and the log weight ``log_totals[g - 1]``, to which
    the prior adds ``log_prior[g - 1]``.
    """

    labels: Ints
    log_totals: Floats
    log_prior: Floats

    @log_domain
    def together(self) -> Floats:
        """The probability that each pair of items is in one group, among these partitions."""
        pairs = np.zeros(self.labels.shape)
        for labels, p in zip(
            self.labels, normalised(self.log_totals + self.log_prior), strict=True
        ):
            if p:
                pairs += p * (labels[:, None] == labels)
        return np.asarray(pairs / pairs[0, 0])

    def best(self, groups: int) -> Ints:
        """Number the items by their group in the partition found with `groups` groups."""
        return np.array(self.labels[groups - 1])


def search(rows: NDArray[Any], score: Score, log_prior: Floats) -> PartitionSearch:
    """Merge the pair of groups that gains most until one is left, then move single items."""
    labels, log_totals = _merge(rows, score)
    posterior = log_totals + log_prior
    close = np.flatnonzero(posterior > posterior.max() - _REACH)
    for i in close[np.argsort(-posterior[close])][:8]:
        log_totals[i] = _move_items(rows, score, labels[i])
    return PartitionSearch(labels, log_totals, log_prior)


def _merge(rows: NDArray[Any], score: Score) -> tuple[Ints, Floats]:
    n = len(rows)
    sums, weights, owner = rows.copy(), score(rows), np.arange(n)
    gains = np.full((n, n), -np.inf)

    def compare(i: int, others: Ints) -> None:
        merged = score(sums[others] + sums[i])
        gains[i, others] = gains[others, i] = merged - weights[others] - weights[i]

    for i in range(1, n):
        compare(i, np.arange(i))
    labels, log_totals = np.zeros((n, n), dtype=np.int64), np.empty(n)
    labels[-1], log_totals[-1] = owner, weights.sum()
    for groups in range(n - 1, 0, -1):
        i, j = divmod(int(gains.argmax()), n)
        sums[i] += sums[j]
        weights[i] = score(sums[i][None])[0]
        owner[owner == j] = i
        gains[j] = gains[:, j] = -np.inf
        alive, labels[groups - 1] = np.unique(owner, return_inverse=True)
        log_totals[groups - 1] = weights[alive].sum()
        if groups > 1:
            compare(i, alive[alive != i])
    return labels, log_totals


def _move_items(rows: NDArray[Any], score: Score, labels: Ints) -> float:
    """Move items between groups, in place, while that gains; return the final log weight."""
    sums = np.stack([rows[labels == g].sum(axis=0) for g in range(labels.max() + 1)])
    weights = score(sums)
    moved = True
    while moved:
        moved = False
        for i, row in enumerate(rows):
            home = labels[i]
            if np.count_nonzero(labels == home) == 1:
                continue
            changed = sums + row
            changed[home] = sums[home] - row
            new = score(changed)
            gains = new - weights + (new[home] - weights[home])
            gains[home] = 0.0
            away = gains.argmax()
            if gains[away] > _LEAST_GAIN * (1 + np.abs(weights).sum()):
                pair = [home, away]
                sums[pair], weights[pair], labels[i], moved = changed[pair], new[pair], away, True
    return float(weights.sum())
