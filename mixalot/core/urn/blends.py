"""One text as a blend of hands: the choice among the ways to do the sum."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from mixalot.core.arrays import Floats, Ints, Track
from mixalot.core.urn.allocations import Allocations
from mixalot.core.urn.exact_blend import ExactBlend
from mixalot.core.urn.fixed_pair import FixedPair
from mixalot.core.urn.fixed_simplex import (
    LEAST_QUADRATURE_PRIOR,
    MAX_QUADRATURE_HANDS,
    FixedSimplex,
)
from mixalot.core.urn.source import Urn, log_evidence


@dataclass(frozen=True, eq=False)
class BlendSum:
    """Counts whose tokens each come from one of `urns`, in shares with a Dirichlet `prior`."""

    urns: tuple[Urn, ...]
    prior: Urn
    counts: Ints
    track: Track = iter

    @cached_property
    def floats(self) -> FixedPair | FixedSimplex | Allocations:
        """The log evidence and each hand's share. Fixed rates allow quadrature, at any length."""
        if is_fixed_pair(self.urns):
            return FixedPair(self.urns, self.prior, self.counts[None])
        hands, fixed = len(self.urns), not any(urn.step for urn in self.urns)
        least = self.prior.parameters.min()
        if fixed and hands <= MAX_QUADRATURE_HANDS and least >= LEAST_QUADRATURE_PRIOR:
            return FixedSimplex(self.urns, self.prior, self.counts)
        return Allocations(self.urns, self.prior, self.counts, self.track)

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
        """The log evidence, for any number of hands, and ``-inf`` if they cannot write the text."""
        if len(self.urns) == 1:
            return float(self.log_alone[0])
        return -np.inf if len(unexplained(self.urns, self.counts)) else self.floats.log_evidence

    def without_hand(self, hand: int) -> Self:
        """The blend of the other hands."""
        others = [h for h in range(len(self.urns)) if h != hand]
        return replace(
            self, urns=tuple(self.urns[h] for h in others), prior=self.prior.take(others)
        )

    def without_word(self, word: int) -> Self:
        """The blend with a word struck from the text and from every urn."""
        urns = (Urn(urn.balls[:word] + urn.balls[word + 1 :], urn.step) for urn in self.urns)
        return type(self)(tuple(urns), self.prior, np.delete(self.counts, word))


def is_fixed_pair(urns: Sequence[Urn]) -> bool:
    """Whether `FixedPair` applies, the one sum that takes many texts at once."""
    return [urn.step for urn in urns] == [0, 0]


def log_alone(urns: Sequence[Urn], counts: Ints) -> Floats:
    """The log evidence for each row of `counts` (rows) under each urn alone (columns)."""
    return np.column_stack([log_evidence(urn, counts) for urn in urns])


def unexplained(urns: Sequence[Urn], counts: Ints) -> Ints:
    """The positions of the words that occur, and that none of `urns` holds."""
    return np.flatnonzero((counts > 0) & (sum(urn.parameters for urn in urns) == 0))
