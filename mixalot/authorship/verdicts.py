"""From a text's scores to the probability of each hand, of each pair, and of each share."""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np

from mixalot.authorship.gauges import Gauge, Reading, log_student
from mixalot.authorship.measured_shares import grid
from mixalot.core.arrays import Floats
from mixalot.core.edges import pairs_of
from mixalot.core.numerics.special import log_sum_exp, normalised

CELLS = 200
# The prior weight of a share of 0 or 1, in standard errors of the share, and its ceiling. Being
# proportional to the error, it lets the same fraction of solo texts' intervals reach the end at
# every length.
_END_WEIGHT, _MOST_END_WEIGHT = 0.4, 0.14


@dataclass(frozen=True, eq=False)
class Verdicts:
    """The log likelihood of texts along every pair's shares: text by pair by point of the grid."""

    logs: Floats
    ends: Floats  # The prior weight of the two ends, against 1 for all between.
    hands: int

    @classmethod
    def of(cls, gauge: Gauge, reading: Reading, centres: Floats | None = None) -> Self:
        """Score each text of `reading`, against its own row of `centres` if they are given."""
        centres = gauge.projection.centres[None] if centres is None else centres
        hands, dims = centres.shape[1:]
        first, second = pairs_of(hands)
        share, alone = grid(CELLS), np.eye(hands)
        shares = alone[first, None] * share[:, None] + alone[second, None] * (1 - share[:, None])
        scale, dof = gauge.spread(reading, shares.reshape(-1, hands))
        scale = scale.reshape(-1, *shares.shape[:2])

        edges = centres[:, first] - centres[:, second]
        gaps = reading.scores[:, None] - centres[:, second]
        lengths = (edges**2).sum(axis=2, keepdims=True)
        along = (gaps * edges).sum(axis=2, keepdims=True)
        squares = (gaps**2).sum(axis=2, keepdims=True) - 2 * along * share + lengths * share**2
        # No blend is resolved more finely than its cell.
        scale[:, :, 1:-1] += lengths / (2 * CELLS) ** 2
        errors = np.sqrt(scale[:, :, [0, -1]] / lengths)
        logs = log_student(squares.clip(min=0), scale, dof[:, :, None], dims)
        return cls(logs, np.minimum(_END_WEIGHT * errors, _MOST_END_WEIGHT), hands)

    @property
    def alone(self) -> Floats:
        """The log likelihood of each hand alone."""
        return np.column_stack([self.logs[:, 0, -1], self.logs[:, : self.hands - 1, 0]])

    @property
    def joint(self) -> Floats:
        """The log likelihood of each pair, their shares being uniform."""
        return log_sum_exp(self.logs[:, :, 1:-1]) - math.log(CELLS)

    def probabilities(self, prior_joint: float) -> tuple[Floats, Floats]:
        """The posterior probability of each hand alone, and of each pair."""
        alone = self.alone + np.log((1 - prior_joint) / self.hands)
        joint = self.joint + np.log(prior_joint / self.logs.shape[1])
        both = normalised(np.hstack([alone, joint]))
        return both[:, : self.hands], both[:, self.hands :]

    def masses(self, hand: int) -> Floats:
        """The posterior of a hand's share, on the grid."""
        weights = np.exp(self.logs - self.logs.max(axis=(1, 2), keepdims=True))
        # Each end takes its weight from the shares next to it, so the rest stay uniform.
        inside = grid(CELLS)[1:-1]
        taken = np.exp(-inside / self.ends[:, :, :1]) + np.exp((inside - 1) / self.ends[:, :, 1:])
        weights[:, :, 1:-1] *= (1 - taken).clip(min=0)
        weights[:, :, [0, -1]] *= self.ends * CELLS
        first, second = pairs_of(self.hands)
        masses = weights[:, first == hand].sum(axis=1) + weights[:, second == hand, ::-1].sum(
            axis=1
        )
        masses[:, 0] += weights[:, (first != hand) & (second != hand)].sum(axis=(1, 2))
        return np.asarray(masses / masses.sum(axis=1, keepdims=True))
