"""From a text's likelihoods to the probability of each hand, of each pair, and of each share."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np
from scipy.special import ndtri
lazy from scipy.interpolate import CubicSpline

from mixalot.core.arrays import Floats, Ints, log_domain
from mixalot.core.numerics.distributions import grid
from mixalot.core.numerics.special import log_sum_exp, normalised
from mixalot.core.style.candidates import Candidates, Reading

FITS_NONE_BELOW = 0.02
CELLS = 200
_SHARES = np.linspace(0, 1, 41)  # The log likelihood is smooth, and is interpolated between these.
# The prior weight of a share of 0 or 1, in standard errors of the share. With it, the end has
# posterior probability 1/20 for an estimate as far from it as one solo text in ten gives, so a 90%
# interval reaches the end nine times in ten at every length.
_END_WEIGHT = 0.9 / 19 * math.sqrt(2 * math.pi) * math.exp(ndtri(0.9) ** 2 / 2)


class Priors(NamedTuple):
    """The prior probabilities of joint work and of an unlisted author."""

    joint: float
    other: float


@dataclass(frozen=True, eq=False)
class Verdicts:
    """A text's log likelihoods. Axes before those named hold several texts, or variants of one."""

    alone: Floats  # By hand.
    stranger: Floats
    pairs: Ints
    joint: Floats  # Pair by point of the grid of shares.
    errors: Floats  # The standard error of each pair's share.

    @classmethod
    def of(cls, candidates: Candidates, reading: Reading) -> Self:
        """Score a text that the `candidates` have read."""
        joint = CubicSpline(_SHARES, candidates.joint(reading, _SHARES), axis=-1)(grid(CELLS))
        return cls(
            *candidates.alone(reading), reading.pairs, joint, candidates.share_errors(reading)
        )

    @log_domain
    def logs(self, priors: Priors) -> Floats:
        """The log of prior times likelihood for each hand alone, each pair, and a stranger."""
        hands = self.alone.shape[-1]
        alone = self.alone + np.log(max(1 - sum(priors), 0) / hands)
        each_share = priors.joint / CELLS / max(math.comb(hands, 2), 1)
        joint = log_sum_exp(self.joint[..., 1:-1]) + np.log(each_share)
        stranger = self.stranger[..., None] + np.log(priors.other)
        return np.concatenate([alone, joint, stranger], axis=-1)

    def probabilities(self, priors: Priors) -> tuple[Floats, Floats, float]:
        """The posterior probability of each hand alone, of each pair in view, and of a stranger."""
        hands = len(self.alone)
        found = normalised(self.logs(priors))
        return found[:hands], found[hands:-1], float(found[-1])

    @log_domain
    def stranger_bound(self) -> float:
        """The factor for the listed hands over a stranger. No p-value for them is larger."""
        logs = self.logs(Priors(0.25, 0.5))
        return math.exp(min(float(log_sum_exp(logs[:-1]) - logs[-1]), 0))

    @log_domain
    def masses(self, hand: int) -> Floats:
        """The posterior of a hand's share, on the grid, given that listed hands wrote the text."""
        weights, (first, second) = self._weights, self.pairs
        masses = weights[..., first == hand, :].sum(-2) + weights[..., second == hand, ::-1].sum(-2)
        masses[..., 0] += weights[..., (first != hand) & (second != hand), :].sum(axis=(-2, -1))
        return np.asarray(masses / masses.sum(axis=-1, keepdims=True))

    @cached_property
    def _weights(self) -> Floats:
        weights = np.exp(self.joint - self.joint.max(axis=(-2, -1), keepdims=True))
        # No share is less known than by a coin's toss. Each end takes its weight from the shares
        # next to it, so that the rest stay uniform.
        ends, inside = _END_WEIGHT * self.errors.clip(max=0.5)[..., None], grid(CELLS)[1:-1]
        weights[..., 1:-1] *= (1 - np.exp(-inside / ends) - np.exp((inside - 1) / ends)).clip(min=0)
        weights[..., [0, -1]] *= ends * CELLS
        return np.asarray(weights)


def fit_pvalue(candidates: Candidates, reading: Reading, verdicts: Verdicts) -> float:
    """Twice the smaller of two p-values: for the text's distance, and for its direction."""
    return min(2 * candidates.misfit_pvalue(reading), 2 * verdicts.stranger_bound(), 1)
