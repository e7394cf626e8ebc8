"""Sums over all partitions of a few items, by dynamic programming on subsets.

A subset is an integer whose bit ``i`` says whether it holds item ``i``. Each has a weight, and a
partition weighs the product over its groups. With ``T`` the group of the last item of ``S``, the
partitions of ``S`` into ``g`` groups weigh ``F[g, S] = sum_T weight[T] F[g - 1, S - T]``.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from gmpy2 import mpq
from numpy.typing import NDArray

from mixalot.core.arrays import Floats, Ints, log_domain
from mixalot.core.numerics.special import log_sum_exp, normalised

# Working arrays of this many cells stay in the processor's cache.
_CHUNK_CELLS = 2**17


def subset_sums(rows: NDArray[Any]) -> NDArray[Any]:
    """Add up every subset of `rows`; row ``S`` of the result belongs to the subset ``S``."""
    sums = np.zeros((2 ** len(rows), *rows.shape[1:]), dtype=rows.dtype)
    for i, row in enumerate(rows):
        np.add(sums[: 2**i], row, out=sums[2**i : 2 ** (i + 1)])
    return sums


def subset_scores(rows: NDArray[Any], score: Callable[[NDArray[Any]], Floats]) -> Floats:
    """Apply `score` to the sum of every subset of `rows`, a few subsets at a time."""
    split = max(_CHUNK_CELLS // rows[0].size, 1).bit_length() - 1
    low, high = subset_sums(rows[:split]), rows[split:]
    picks = subset_sums(np.eye(len(high), dtype=np.bool_))
    return np.concatenate([score(low + high[pick].sum(axis=0)) for pick in picks])


@dataclass(frozen=True, eq=False)
class PartitionSum:
    """Every partition of ``n`` items, given the finite log weights of their ``2**n`` subsets.

    A partition into ``g`` groups has the further log weight ``log_prior[g - 1]``.
    """

    log_weights: Floats
    log_prior: Floats

    @cached_property
    def log_totals(self) -> Floats:
        """The log weight of all partitions into 1, 2, ... groups, `log_prior` left out."""
        return log_sum_exp(self._sums + self._last_group)

    @log_domain
    def together(self) -> Floats:
        """The probability that each pair of items is in one group."""
        n = len(self.log_prior)
        if n == 1:
            return np.ones((1, 1))
        # A group's probability is its weight times that of all partitions of the other items.
        # If those hold the last item, its group is a second one to set aside.
        one_aside = log_sum_exp(self._sums + self.log_prior[:, None], axis=0)
        two_aside = log_sum_exp(self._sums[:-1] + self.log_prior[1:, None], axis=0)
        with_last = np.empty(2 ** (n - 1))
        for size in range(n):
            for subsets, parts in _parts(n - 1, size, size):
                terms = self.log_weights.take(subsets + 2 ** (n - 1) - parts)
                with_last[subsets] = _log_total(terms + two_aside.take(parts))
        log_groups = (self.log_weights + np.r_[one_aside, with_last][::-1])[1:]
        members = subset_sums(np.eye(n))[1:]
        pairs: Floats = members.T @ (members * normalised(log_groups)[:, None])
        return np.asarray(pairs / pairs.diagonal().max())

    def best(self, groups: int) -> Ints:
        """Number the items by their group in the heaviest partition into `groups` groups."""
        n = len(self.log_prior)
        labels, left = np.zeros(n, dtype=np.int64), 2**n - 1
        for g in range(groups - 1, 0, -1):
            rests = subset_sums(_bits(np.array([left]), n)[:-1, 0])
            left = int(rests[np.argmax(self.log_weights[left - rests] + self._maxima[g, rests])])
            labels += (left >> np.arange(n)) & 1
        return labels

    @property
    def _last_group(self) -> Floats:
        """The log weight of what each subset of the other items leaves to the last item."""
        return self.log_weights[: len(self.log_weights) // 2 - 1 : -1]

    @cached_property
    def _sums(self) -> Floats:
        return _table(self.log_weights, np.add, _log_total, -np.inf, 0.0)

    @cached_property
    def _maxima(self) -> Floats:
        return _table(self.log_weights, np.add, lambda terms: terms.max(axis=0), -np.inf, 0.0)


def exact_totals(weights: Sequence[mpq]) -> list[mpq]:
    """Add up the partitions into 1, 2, ... groups, given the rational `weights` of all subsets."""
    exact = np.array(weights, dtype=object)
    # NumPy's own loops over objects do not heed Ctrl-C. One that calls back into Python does.
    add, times = np.frompyfunc(lambda a, b: a + b, 2, 1), np.frompyfunc(lambda a, b: a * b, 2, 1)
    table = _table(exact, times, add.reduce, mpq(0), mpq(1))
    last_group = exact[: len(exact) // 2 - 1 : -1]
    return [sum(a * b for a, b in zip(row, last_group, strict=True)) for row in table]


def _table(
    weights: NDArray[Any],
    times: np.ufunc,
    total: Callable[[NDArray[Any]], NDArray[Any]],
    zero: Any,
    one: Any,
) -> NDArray[Any]:
    """Fill ``F[g, S]`` for the subsets without the last item, in the arithmetic given."""
    n = len(weights).bit_length() - 2
    table = np.full((n + 1, 2**n), zero, dtype=weights.dtype)
    table[0, 0] = one
    if n:
        table[1, 1:] = weights[1 : 2**n]
    for size in range(2, n + 1):
        for subsets, rests in _parts(n, size, size - 1):
            last_group = weights.take(subsets - rests)
            usable = len(rests)
            for g in range(1, size):
                usable -= math.comb(size - 1, g - 1)  # Too few items to make g groups.
                terms = table[g].take(rests[:usable])
                table[g + 1, subsets] = total(times(terms, last_group[:usable], out=terms))
    return table


def _parts(n: int, size: int, free: int) -> Iterator[tuple[Ints, Ints]]:
    """Yield the subsets of `size` of `n` items, a few at a time, each above a column of parts.

    The parts are the subsets of its first `free` items, the largest first.
    """
    layer = np.flatnonzero(np.bitwise_count(np.arange(2**n)) == size)
    order = np.argsort(np.bitwise_count(np.arange(2**free)), kind="stable")[::-1]
    bits = _bits(layer, n)[:free]
    step = max(_CHUNK_CELLS >> free, 1)
    for start in range(0, len(layer), step):
        chunk = slice(start, start + step)
        yield layer[chunk], subset_sums(bits[:, chunk]).take(order, axis=0)


def _bits(subsets: Ints, n: int) -> Ints:
    """Split `subsets` of one size into their single items, a column each."""
    bits = subsets[:, None] & (1 << np.arange(n))
    return bits[bits > 0].reshape(len(subsets), -1).T


def _log_total(terms: Floats) -> Floats:
    """Like `log_sum_exp` down the columns, but in place, and clear of slow underflows."""
    peak = terms.max(axis=0)
    terms -= peak
    np.exp(np.maximum(terms, -100.0, out=terms), out=terms)
    return np.asarray(np.log(terms.sum(axis=0)) + peak)
