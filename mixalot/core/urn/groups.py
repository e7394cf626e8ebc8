"""The evidence for a group of texts, and for all the ways to divide texts into groups."""

from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

import numpy as np
from gmpy2 import mpq
from numpy.typing import NDArray

from mixalot.core.arrays import Bools, Floats, Ints
from mixalot.core.limits import MAX_EXACT_SUM_BITS, check_exact_size
from mixalot.core.numerics.integers import product
from mixalot.core.numerics.special import log_rising, rising_table
from mixalot.core.sums.partition_priors import PartitionPrior
from mixalot.core.sums.partition_search import PartitionSearch, search
from mixalot.core.sums.partitions import PartitionSum, exact_totals, subset_scores, subset_sums
from mixalot.core.urn.source import Urn, exact_evidence, log_evidence

_BITS_PER_STEP = 300  # What a product costs however small its factors.
_TABLE_TOKENS = 10_000_000


@dataclass(frozen=True, eq=False)
class IndependentGroups:
    """The tokens of a group's texts are independent draws from one set of rates."""

    urn: Urn
    counts: Ints

    @cached_property
    def rows(self) -> Ints:
        """A one for each text, so that a sum of rows knows its size, and then its counts."""
        return np.insert(self.counts, 0, 1, axis=1)

    def log_weights(self, sums: Ints) -> Floats:
        """Compute the log evidence of each group's pooled counts."""
        if self._table is None:
            return log_evidence(self.urn, sums[:, 1:])
        table, starts = self._table
        words = table.take(sums[:, 1:] + starts).sum(axis=1)
        normaliser = log_rising(self.urn.total / self.urn.step, sums[:, 1:].sum(axis=1))
        return np.asarray(words - normaliser)

    @cached_property
    def _table(self) -> tuple[Floats, Ints] | None:
        """Tabulate the rising factorials, unless that costs more than it saves or loses digits."""
        totals = self.counts.sum(axis=0)
        tokens = int(totals.sum())
        worthwhile = tokens <= min(_TABLE_TOKENS, len(totals) * 2 ** len(self.counts))
        # A word that fills a text cancels against the normaliser, which `log_evidence` avoids.
        if not worthwhile or self.counts.max(axis=1).sum() > 0.9 * tokens:
            return None
        return rising_table(self.urn.parameters, totals)


def partitions(
    groups: IndependentGroups, prior: PartitionPrior, summed: bool
) -> PartitionSum | PartitionSearch:
    """Weigh all the partitions of the texts if `summed`, and otherwise search among them."""
    score = partial(_log_weights, groups, prior)
    if summed:
        return PartitionSum(subset_scores(groups.rows, score), prior.log_partition)
    return search(groups.rows, score, prior.log_partition)


def exact_grouping_evidence(
    groups: IndependentGroups, prior: PartitionPrior, found: Ints | None
) -> mpq:
    """Sum exactly over every partition, or over those that a search `found`."""
    urn, counts, n = groups.urn, groups.counts, prior.n

    def weight(members: Bools) -> mpq:
        size = int(members.sum())
        return exact_evidence(urn, counts[members].sum(axis=0)) * prior.size_weight(size)

    steps = 3 ** (n - 1) if found is None else n * n
    bits = urn.bits(int(counts.sum()))
    check_exact_size(bits)
    check_exact_size(steps * (bits + _BITS_PER_STEP), MAX_EXACT_SUM_BITS)
    if found is None:
        totals = exact_totals([weight(members) for members in subset_sums(np.eye(n, dtype=bool))])
    else:
        totals = [product(weight(labels == g) for g in np.unique(labels)) for labels in found]
    terms = zip(prior.n_groups, totals, prior.totals, strict=True)
    return sum(p * total / ways for p, total, ways in terms)


def _log_weights(groups: IndependentGroups, prior: PartitionPrior, sums: NDArray[Any]) -> Floats:
    return np.asarray(groups.log_weights(sums) + prior.log_size_weights[sums[:, 0].astype(int)])
