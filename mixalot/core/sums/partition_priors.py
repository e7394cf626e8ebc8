"""Priors on the partitions of some items into groups."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from gmpy2 import mpq

from mixalot.core.arrays import Floats
from mixalot.core.numerics.integers import log_ratio, product


@dataclass(frozen=True)
class PartitionPrior:
    """A prior on the partitions of `n` items: one on the number of groups, and one given that.

    With no `concentration` both are uniform. With one, this is the Dirichlet process, in which a
    partition weighs ``concentration * (size - 1)!`` for each of its groups. With `any_sizes` the
    number is uniform and a group weighs ``size!``, which makes every list of sizes as likely.
    """

    n: int
    concentration: mpq | None = None
    any_sizes: bool = False

    def size_weight(self, size: int) -> int:
        """The weight of a group of `size` items."""
        if self.any_sizes:
            return math.factorial(size)
        return 1 if self.concentration is None else math.factorial(max(size - 1, 0))

    @cached_property
    def log_size_weights(self) -> Floats:
        """The log weights of groups of 0, 1, ... items."""
        return np.array([log_ratio(self.size_weight(size)) for size in range(self.n + 1)])

    @cached_property
    def totals(self) -> list[int]:
        """The weight of all partitions into 1, 2, ... groups: Stirling's or Lah's numbers."""
        row = [1]
        for items in range(self.n):
            ways = range(items + 1) if self.concentration is None else [items] * (items + 1)
            ways = range(items, 2 * items + 1) if self.any_sizes else ways
            joined = [way * total for way, total in zip(ways, row, strict=True)]
            row = [a + b for a, b in zip([*joined, 0], [0, *row], strict=True)]
        return row[1:]

    @cached_property
    def n_groups(self) -> list[mpq]:
        """The probability of 1, 2, ... groups."""
        theta = self.concentration
        if theta is None:
            return [mpq(1, self.n)] * self.n
        normaliser = product(theta + i for i in range(self.n))
        return [total * theta**g / normaliser for g, total in enumerate(self.totals, 1)]

    @cached_property
    def log_totals(self) -> Floats:
        """The logarithms of `totals`."""
        return np.array([log_ratio(total) for total in self.totals])

    @cached_property
    def log_partition(self) -> Floats:
        """The log probability of one partition into 1, 2, ... groups, less its size weights."""
        log_n_groups = np.array([log_ratio(p.numerator, p.denominator) for p in self.n_groups])
        return np.asarray(log_n_groups - self.log_totals)
