"""The evidence for a group of texts, and for all the ways to divide texts into groups."""

from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any, Protocol

import numpy as np
from gmpy2 import mpq
from numpy.typing import NDArray

from mixalot.core.arrays import Floats, Ints
from mixalot.core.integers import product
from mixalot.core.limits import check_exact_size
from mixalot.core.merging import PartitionSearch, search
from mixalot.core.partition_priors import PartitionPrior
from mixalot.core.partitions import PartitionSum, exact_totals, subset_scores, subset_sums
from mixalot.core.urn import Urn, exact_evidence, log_evidence

# The bits of all the products in an exact sum over partitions.
MAX_EXACT_WORK = 2_000_000_000


class Groups(Protocol):
    """A model in which the evidence for a group depends on the sum of a row for each text."""

    @property
    def rows(self) -> NDArray[Any]:
        """A row for each text. The first entry is one, so that a sum knows its size."""

    @property
    def log_constant(self) -> float:
        """The part of the log evidence that every partition shares, and the weights leave out."""

    @property
    def bits(self) -> float:
        """About the size of the exact evidence for one partition."""

    def log_weights(self, sums: NDArray[Any]) -> Floats:
        """Weigh the groups with these `sums` of rows."""

    def exact_weight(self, members: Ints) -> mpq:
        """Compute the evidence for the group of these texts, its part of the constant included."""


@dataclass(frozen=True, eq=False)
class IndependentGroups:
    """The tokens of a group's texts are independent draws from one set of rates."""

    urn: Urn
    counts: Ints
    log_constant = 0.0

    @cached_property
    def rows(self) -> Ints:
        """One, and the counts."""
        return np.c_[np.ones(len(self.counts), dtype=np.int64), self.counts]

    @property
    def bits(self) -> float:
        """A bound on the size of the exact evidence for one partition."""
        return self.urn.bits(int(self.counts.sum()))

    def log_weights(self, sums: Ints) -> Floats:
        """Compute the log evidence of each group's pooled counts."""
        return log_evidence(self.urn, sums[:, 1:])

    def exact_weight(self, members: Ints) -> mpq:
        """Compute the evidence of the pooled counts of `members`."""
        return exact_evidence(self.urn, self.counts[members].sum(axis=0))


def partitions(
    groups: Groups, prior: PartitionPrior, summed: bool
) -> PartitionSum | PartitionSearch:
    """Weigh all the partitions of the texts if `summed`, and otherwise search among them."""
    score = partial(_log_weights, groups, prior)
    if summed:
        return PartitionSum(subset_scores(groups.rows, score), prior.log_partition)
    return search(groups.rows, score, prior.log_partition)


def exact_grouping_evidence(groups: Groups, prior: PartitionPrior, found: Ints | None) -> mpq:
    """Sum exactly over every partition, or over those that a search `found`."""

    def weight(members: NDArray[Any]) -> mpq:
        return groups.exact_weight(np.flatnonzero(members)) * prior.size_weight(members.sum())

    n = prior.n
    # Denominators differ from one partition to the next, and a sum gathers up to n of them.
    steps = 3 ** (n - 1) * n if found is None else n * n
    check_exact_size(steps * (groups.bits + 1000), MAX_EXACT_WORK)
    if found is None:
        totals = exact_totals([weight(members) for members in subset_sums(np.eye(n, dtype=bool))])
    else:
        totals = [product(weight(labels == g) for g in np.unique(labels)) for labels in found]
    terms = zip(prior.n_groups, totals, prior.totals, strict=True)
    return sum(p * total / partitions for p, total, partitions in terms)


def _log_weights(groups: Groups, prior: PartitionPrior, sums: NDArray[Any]) -> Floats:
    return np.asarray(groups.log_weights(sums) + prior.log_size_weights[sums[:, 0].astype(int)])
