"""Assignments of consecutive units to hands: their prior, and chains that weigh them all.

An assignment, or claim, is a row with the number of each unit's hand.
"""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.special import betaln

from mixalot.core.arrays import Bools, Floats, Ints, log_domain
from mixalot.core.numerics.special import log_sum_exp


@dataclass(frozen=True)
class TurnPrior:
    r"""One hand writes everything with probability one half. Otherwise the hands take turns.

    The `listed` hands come first, then the `unknown` ones, which take part with probability
    `unlisted`. With a Beta(1/2, 3/2) rate of switching, a claim with :math:`j` switches among
    :math:`T` units and :math:`H` hands weighs :math:`B(j + 1/2, T - j + 1/2) / (H - 1)^j`.
    """

    listed: int
    unknown: int
    unlisted: float = 1.0
    seam: bool = False  # Whether there is one switch at most.

    @property
    def hands(self) -> int:
        """The number of hands."""
        return self.listed + self.unknown

    @log_domain
    def log_probability(self, claims: Ints) -> Floats:
        """The log prior of each claim."""
        units, switches = claims.shape[1], (np.diff(claims) != 0).sum(axis=1)
        open_ = (claims >= self.listed).any(axis=1)
        if self.unlisted == 1:
            alone = np.full(len(claims), 1 / self.hands)
        else:
            alone = np.where(open_, self.unlisted / self.unknown, (1 - self.unlisted) / self.listed)
        if units == 1:
            return np.asarray(np.log(alone))
        turns = self._log_turns(units, switches, self.hands)
        if self.unlisted < 1 and self.listed > 1:
            closed = np.where(open_, -np.inf, self._log_turns(units, switches, self.listed))
            turns = np.logaddexp(turns + np.log(self.unlisted), closed + np.log1p(-self.unlisted))
        return np.asarray(np.where(switches, turns, np.log(alone)) - math.log(2))

    def _log_turns(self, units: int, switches: Ints, hands: int) -> Floats:
        ways = math.log(hands) + switches * math.log(hands - 1)
        if self.seam:
            return np.where(switches == 1, -math.log(units - 1) - ways, -np.inf)
        some = math.exp(betaln(0.5, 1.5)) - math.exp(betaln(0.5, units + 0.5))
        return np.asarray(betaln(switches + 0.5, units - switches + 0.5) - math.log(some) - ways)


@dataclass(frozen=True, eq=False)
class Chains:
    """Hidden Markov chains over the hands, each with its own likelihoods and rate of switching.

    The `logs` are unit by chain by hand, with minus infinity for a hand that a chain leaves out.
    """

    logs: Floats
    rates: Floats

    @cached_property
    @log_domain
    def smoothed(self) -> tuple[Floats, Floats]:
        """In each chain, the probability of each unit's hand, and of a switch after each unit."""
        filtered, move = self._forward[0], self._moves[:, None]
        keep = 1 - self.rates[:, None]
        ahead = (keep - move) * filtered + move
        posterior = filtered.copy()
        for unit in range(len(posterior) - 2, -1, -1):
            surprise = posterior[unit + 1] / ahead[unit]
            posterior[unit] *= (keep - move) * surprise + move * surprise.sum(axis=1, keepdims=True)
        stays = (keep * filtered[:-1] * posterior[1:] / ahead[:-1]).sum(axis=2)
        return posterior, (1 - stays).clip(min=0)

    @log_domain
    def draw(self, chains: Ints, rng: np.random.Generator) -> Ints:
        """Draw a claim from the posterior of each of the numbered `chains`."""
        filtered, hands = self._forward[0], np.arange(self.logs.shape[2])
        claims = np.empty((len(chains), len(filtered)), np.int64)
        move, keep, onward = self._moves[chains, None], 1 - self.rates[chains, None], np.ones(1)
        for unit in range(len(filtered) - 1, -1, -1):
            below = (filtered[unit, chains] * onward).cumsum(axis=1)
            claims[:, unit] = (below <= rng.random((len(chains), 1)) * below[:, -1:]).sum(axis=1)
            onward = np.where(claims[:, [unit]] == hands, keep, move)
        return claims

    @log_domain
    def log_probability(self, claims: Ints) -> Floats:
        """The log posterior of each claim in each chain."""
        switches, units = (np.diff(claims) != 0).sum(axis=1)[:, None], np.arange(len(self.logs))
        prior = switches * np.log(self._moves) + (units[-1] - switches) * np.log1p(-self.rates)
        fits = np.array([self.logs[units, :, claim].sum(axis=0) for claim in claims])
        return np.asarray(fits + prior - self._forward[1])

    @cached_property
    def _moves(self) -> Floats:
        """The probability of a switch to any one other hand."""
        taking_part: Bools = np.isfinite(self.logs[0])
        return np.asarray(self.rates / (taking_part.sum(axis=1) - 1))

    @cached_property
    @log_domain
    def _forward(self) -> tuple[Floats, Floats]:
        """The probability of each unit's hand given the units so far, and each chain's total."""
        totals = log_sum_exp(self.logs)
        filtered, move = np.exp(self.logs - totals[..., None]), self._moves[:, None]
        stay, sums = 1 - self.rates[:, None] - move, np.empty((*totals.shape, 1))
        ahead = np.ones(1)
        for now, total in zip(filtered, sums, strict=True):
            now *= ahead
            now /= now.sum(axis=1, keepdims=True, out=total)
            ahead = stay * now + move
        return filtered, (totals + np.log(sums[..., 0])).sum(axis=0)
