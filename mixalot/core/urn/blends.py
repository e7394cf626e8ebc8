"""One text as a blend of hands: the choice among the ways to do the sum."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from mixalot.core.arrays import Floats, Ints, Track
from mixalot.core.urn.allocations import Allocations, steps_needed
from mixalot.core.urn.exact_blend import ExactBlend
from mixalot.core.urn.fixed_pair import FixedPair, means_without_each
from mixalot.core.urn.fixed_simplex import FixedSimplex
from mixalot.core.urn.source import Urn, is_fixed_pair, log_evidence
from mixalot.core.urn.three_hands import ThreeHands

_QUICK_STEPS = 100_000_000  # Up to here the finite sum for three hands beats their integral.
_SHARED_TOKENS = 1_000_000  # Past this, one sum for all the struck words would round too much.


@dataclass(frozen=True, eq=False)
class BlendSum:
    """Counts whose tokens each come from one of `urns`, in shares with a Dirichlet `prior`."""

    urns: tuple[Urn, ...]
    prior: Urn
    counts: Ints
    track: Track = iter

    @cached_property
    def floats(self) -> FixedPair | FixedSimplex | ThreeHands | Allocations:
        """The log evidence and each hand's share, by the quickest sum that applies."""
        urns, prior, counts = self.urns, self.prior, self.counts
        if is_fixed_pair(urns):
            return FixedPair(urns[0].parameters, urns[1].parameters, prior.parameters, counts[None])
        if len(urns) <= 4 and not any(urn.step for urn in urns):
            return FixedSimplex(urns, prior, counts)
        if ThreeHands.applies(urns, prior) and steps_needed(counts, 3) > _QUICK_STEPS:
            return ThreeHands(urns, prior, counts, self.track)
        return Allocations(urns, prior, counts, self.track)

    @cached_property
    def exact(self) -> ExactBlend:
        """The same sum in integers."""
        return ExactBlend(self.urns, self.prior, self.counts)

    @cached_property
    def log_alone(self) -> Floats:
        """The log evidence of each hand alone."""
        return log_alone(self.urns, self.counts[None]).ravel()

    @property
    def log_evidence(self) -> float:
        """The log evidence, for one hand or more, who between them must hold every word."""
        return float(self.log_alone[0]) if len(self.urns) == 1 else self.floats.log_evidence

    def without_hand(self, hand: int) -> Self:
        """The blend of the other hands."""
        others = [h for h in range(len(self.urns)) if h != hand]
        return replace(
            self, urns=tuple(self.urns[h] for h in others), prior=self.prior.take(others)
        )

    def means_without_each(self, hand: int, track: Track) -> Floats:
        """A hand's mean share with each word in turn struck from the text and from every urn.

        It is NaN where an urn would be left empty.
        """
        if is_fixed_pair(self.urns) and self.counts.sum() <= _SHARED_TOKENS:
            first = means_without_each(self.urns, self.prior.parameters, self.counts)
            return 1 - first if hand else first
        means = np.full(len(self.counts), np.nan)
        for word in track(range(len(means))):
            urns = [Urn(urn.balls[:word] + urn.balls[word + 1 :], urn.step) for urn in self.urns]
            if all(urn.total for urn in urns):
                rest = BlendSum(tuple(urns), self.prior, np.delete(self.counts, word))
                means[word] = rest.floats.share(hand).mean
        return means


def log_alone(urns: Sequence[Urn], counts: Ints) -> Floats:
    """The log evidence for each row of `counts` (rows) under each urn alone (columns)."""
    return np.column_stack([log_evidence(urn, counts) for urn in urns])


def unexplained(urns: Sequence[Urn], counts: Ints) -> Ints:
    """The positions of the words that occur, and that none of `urns` holds."""
    if urns[0].parameters.all():
        return counts[:0]
    return np.flatnonzero((counts > 0) & (sum(urn.parameters for urn in urns) == 0))
