"""Sums over every assignment of consecutive units to hands.

The likelihoods come as an array of unit by hand by scenario, and scenarios are summed over too.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mixalot.core.arrays import Floats, Ints, log_domain
from mixalot.core.numerics.special import log_sum_exp, normalised

_FORWARD_CELLS, _SMOOTHING_CELLS = 40_000, 10_000_000
_NEGLIGIBLE = 1e-16
# The distribution of a total is a mixture over scenarios and rates, thinned evenly to this size.
_TOTAL_CELLS, _FEWEST_STATES = 30_000_000, 32


def switching_rates(units: int) -> tuple[Floats, Floats]:
    r"""Nodes and weights that integrate a rate of switching over its Beta(1/2, 3/2) prior.

    An assignment with :math:`j` switches weighs :math:`r^j (1 - r)^{T - 1 - j}`. Gauss-Chebyshev
    quadrature on :math:`m` nodes is exact for it if :math:`2 m > T`, and otherwise errs by a
    fraction of about :math:`2 \exp(-2 m^2 / T)`, here below :math:`10^{-13}`.

    Examples
    --------
    >>> rates, weights = switching_rates(3)
    >>> float((weights @ rates).round(12))
    0.25
    """
    nodes = min(units // 2 + 1, math.ceil(4 * math.sqrt(units)))
    angles = (np.arange(nodes) + 0.5) * np.pi / (2 * nodes)
    return np.sin(angles) ** 2, 2 * np.cos(angles) ** 2 / nodes


def _forward(
    likelihoods: Iterator[Floats], rates: Floats, hands: int
) -> Iterator[tuple[Floats, Floats]]:
    """Yield for each unit the probability of its hand given the units so far, and its evidence."""
    move = rates / (hands - 1)
    stay = 1 - rates - move
    ahead: Floats | float = 1 / hands
    for likelihood in likelihoods:
        filtered = likelihood * ahead
        evidence = filtered.sum(axis=0)
        filtered /= evidence
        yield filtered, evidence
        ahead = stay * filtered + move


@log_domain
def smoothed(logs: Floats, rates: Floats) -> tuple[Floats, Floats]:
    """Each unit's hand and each gap's switch, given all units, for scenarios of known `rates`."""
    hands = logs.shape[1]
    posterior = normalised(logs, axis=1)
    for row, (filtered, _) in zip(posterior, _forward(iter(posterior), rates, hands), strict=True):
        row[:] = filtered
    move = rates / (hands - 1)
    stay = 1 - rates - move
    switches = np.empty((len(logs) - 1, len(rates)))
    for unit in range(len(logs) - 2, -1, -1):
        filtered = posterior[unit]
        surprise = posterior[unit + 1] / (stay * filtered + move)
        moved = filtered * move * (surprise.sum(axis=0) - surprise)
        switches[unit] = moved.sum(axis=0)
        posterior[unit] = moved + filtered * (1 - rates) * surprise
    return posterior, switches


@dataclass(frozen=True, eq=False)
class Switching:
    """After each unit another hand, any as likely as the next, takes over at an unknown rate."""

    logs: Floats
    log_prior: Floats  # Of each scenario.

    @log_domain
    def posterior(self) -> tuple[Floats, Floats]:
        """The probability of each unit's hand, and of a switch after each unit but the last."""
        scenario, rate, weight = self._states
        units, hands, _ = self.logs.shape
        writers, switches = np.zeros((units, hands)), np.zeros(units - 1)
        size = 1 + _SMOOTHING_CELLS // (units * hands)
        for batch in (slice(start, start + size) for start in range(0, len(weight), size)):
            by_unit, by_gap = smoothed(self.logs[:, :, scenario[batch]], rate[batch])
            writers += by_unit @ weight[batch]
            switches += by_gap @ weight[batch]
        return writers, switches

    @log_domain
    def totals(self, hand: int, sizes: Ints) -> Floats:
        """The probability that the `sizes` of a hand's units add up to 0, 1, 2 and so on."""
        scenario, rate, weight = self._states
        units, hands, _ = self.logs.shape
        most = max(_TOTAL_CELLS // (units * hands * (int(sizes.sum()) + 1)), _FEWEST_STATES)
        if len(weight) > most:
            evenly = np.searchsorted(weight.cumsum(), (np.arange(most) + 0.5) / most)
            kept, repeats = np.unique(evenly, return_counts=True)
            scenario, rate, weight = scenario[kept], rate[kept], repeats / most
        mass = np.zeros((hands, sizes.sum() + 1, len(weight)))
        mass[:, 0] = 1 / hands
        move = rate / (hands - 1)
        for logs, size, end in zip(self.logs, sizes, sizes.cumsum() + 1, strict=True):
            live = mass[:, :end]
            live[hand] = np.roll(live[hand], size, axis=0)
            likelihoods = normalised(logs[:, scenario], axis=0)
            live *= (likelihoods / (likelihoods * live.sum(axis=1)).sum(axis=0))[:, None]
            # The step after the last unit changes no total.
            moved = move * live.sum(axis=0)
            live *= 1 - rate - move
            live += moved
        return np.asarray(mass.sum(axis=0) @ weight)

    @cached_property
    def _states(self) -> tuple[Ints, Floats, Floats]:
        """The scenario, the rate and the posterior weight of each pairing that matters."""
        units, hands, scenarios = self.logs.shape
        rates, weights = switching_rates(units)
        logs = (
            np.log(weights) + (self.log_prior + log_sum_exp(self.logs, axis=1).sum(axis=0))[:, None]
        )
        size = 1 + _FORWARD_CELLS // (hands * len(rates))
        for batch in (slice(start, start + size) for start in range(0, scenarios, size)):
            likelihoods = normalised(self.logs[:, :, batch], axis=1)[..., None]
            for _, evidence in _forward(iter(likelihoods), rates, hands):
                logs[batch] += np.log(evidence)
        posterior = normalised(logs.ravel())
        kept = np.flatnonzero(posterior > _NEGLIGIBLE)
        return kept // len(rates), rates[kept % len(rates)], posterior[kept]


@dataclass(frozen=True, eq=False)
class Seam:
    """One hand begins and another finishes, or, with prior probability 1/2, one writes it all."""

    logs: Floats
    log_prior: Floats  # Of each scenario.

    def posterior(self) -> tuple[Floats, Floats]:
        """The probability of each unit's hand, and of the seam after each unit but the last."""
        alone, begins, finishes = self._weights
        writers = np.tile(alone, (len(self.logs), 1))
        writers[:-1] += begins[::-1].cumsum(axis=0)[::-1]
        writers[1:] += finishes.cumsum(axis=0)
        return writers, begins.sum(axis=1)

    def totals(self, hand: int, sizes: Ints) -> Floats:
        """The probability that the `sizes` of a hand's units add up to 0, 1, 2 and so on."""
        alone, begins, finishes = self._weights
        before, whole = sizes.cumsum()[:-1], sizes.sum()
        present = np.r_[alone[hand], begins[:, hand], finishes[:, hand]]
        totals = np.r_[0, whole, before, whole - before]
        return np.bincount(totals, np.r_[max(1 - present.sum(), 0), present]).astype(float)

    @cached_property
    @log_domain
    def _weights(self) -> tuple[Floats, Floats, Floats]:
        """The probability of each hand alone, and of its writing up to, or on from, each gap."""
        units, hands, _ = self.logs.shape
        through = self.logs.cumsum(axis=0)
        before, after = through[:-1] + self.log_prior, through[-1] - through[:-1]
        alone = log_sum_exp(through[-1] + self.log_prior)
        begins, finishes = np.full((2, units - 1, hands), -np.inf)
        for hand in range(hands):
            seams = log_sum_exp(before[:, [hand]] + after) - np.log(max(units - 1, 1) * (hands - 1))
            seams[:, hand] = -np.inf
            begins[:, hand], finishes = log_sum_exp(seams), np.logaddexp(finishes, seams)
        total = log_sum_exp(np.r_[alone, begins.ravel()])
        return np.exp(alone - total), np.exp(begins - total), np.exp(finishes - total)
