"""From a text's likelihoods to the probability of each hand, of each pair, and of each share."""

import math
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.special import ndtri
lazy from scipy.interpolate import CubicSpline

from mixalot.core.arrays import Floats, log_domain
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


class Verdicts:
    """The log likelihoods of a text that the `candidates` have read.

    Axes before those named hold several texts, or variants of one.
    """

    @log_domain
    def __init__(self, candidates: Candidates, reading: Reading) -> None:
        self._candidates, self._reading, self.pairs = candidates, reading, reading.pairs
        self.alone, self.stranger = candidates.alone(reading)  # The first is by hand.
        joint = CubicSpline(_SHARES, candidates.joint(reading, _SHARES), axis=-1)
        self.joint: Floats = joint(grid(CELLS))  # Pair by point of the grid of shares.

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
    def fit_pvalue(self) -> float:
        """Twice the smaller of two p-values: for the text's distance, and for its direction."""
        # The factor for the listed hands over a stranger bounds any p-value for them.
        logs = self.logs(Priors(0.25, 0.5))
        bound = math.exp(min(float(log_sum_exp(logs[:-1]) - logs[-1]), 0))
        return min(2 * self._candidates.misfit_pvalue(self._reading), 2 * bound, 1)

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
        errors = self._candidates.share_errors(self._reading).clip(max=0.5)
        ends, inside = _END_WEIGHT * errors[..., None], grid(CELLS)[1:-1]
        weights[..., 1:-1] *= (1 - np.exp(-inside / ends) - np.exp((inside - 1) / ends)).clip(min=0)
        weights[..., [0, -1]] *= ends * CELLS
        return np.asarray(weights)
