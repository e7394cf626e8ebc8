"""Three hands on a long text, in floats: a sum over one hand's tokens, an integral for the rest."""

import math
from collections.abc import Iterator, Sequence

import numpy as np
from scipy.special import expit, gammaln, log_expit

from mixalot.core.arrays import Floats, Ints, Track, log_domain
from mixalot.core.limits import check_limit
from mixalot.core.numerics.distributions import BetaMixture
from mixalot.core.numerics.special import log_beta, log_rising, log_sum_exp
from mixalot.core.urn.allocations import (
    PRIOR_MARGIN,
    STRONGEST_PRIOR,
    hand_weights,
    pair_coefficients,
    word_weights,
)
from mixalot.core.urn.source import Urn

MAX_TRIPLE_TOKENS = 100_000
_FIXED = 1e100  # The concentration that stands for fixed rates.
_NEGLIGIBLE = 30.0  # Nats below the peak; more under a weak prior, whose variances are tiny.
_NODES_AT_ONCE = 32


class ThreeHands:
    r"""The sum of `Allocations`, with two of the three hands merged into one.

    A hand of concentration :math:`c` weighs its tokens by :math:`(\alpha)_m / (c)_m`, the mean of
    :math:`y^m` under Beta(:math:`\alpha`, :math:`c - \alpha`). Given the ratio :math:`e^t` of their
    :math:`y`, two hands therefore act as a single one, and the sum is that of a pair. What remains
    is a smooth integral over :math:`t`. Every term is positive.
    """

    def __init__(self, urns: Sequence[Urn], prior: Urn, counts: Ints, track: Track) -> None:
        what, remedy = "tokens in a blend of three hands", "Use two hands, or a shorter text."
        check_limit(int(counts.sum()), MAX_TRIPLE_TOKENS, what, remedy)
        self._urns, self._prior, self._counts, self._track = urns, prior.parameters, counts, track
        self._first = self._log_weights(0)
        constant = gammaln(counts + 1).sum() - log_rising(self._prior.sum(), counts.sum())
        self.log_evidence = float(log_sum_exp(self._first) + constant)

    @staticmethod
    def applies(urns: Sequence[Urn], prior: Urn) -> bool:
        """Whether there are three hands, each with a Beta that is smooth enough."""
        if len(urns) != 3 or prior.parameters.max() > STRONGEST_PRIOR:
            return False
        return bool((_concentrations(urns) >= prior.parameters + PRIOR_MARGIN).all())

    def share(self, hand: int) -> BetaMixture:
        """The posterior of one hand's share, from the sum that merges the other two."""
        weights = self._log_weights(hand) if hand else self._first
        return BetaMixture(weights, self._prior[hand], np.delete(self._prior, hand).sum())

    @log_domain
    def _log_weights(self, hand: int) -> Floats:
        """Weigh each number of tokens for `hand`, by the trapezoid rule in a stretched ``t``.

        The step is halved until nothing changes, wherever there is weight or a peak might hide.
        """
        counts, tokens = self._counts, int(self._counts.sum())
        others = [urn for h, urn in enumerate(self._urns) if h != hand]
        alpha, c = np.delete(self._prior, hand), _concentrations(others)
        unit = np.array([1 if urn.step else 1 / _FIXED for urn in others])  # A Beta is y * unit.
        # Where t lies if the hands wrote alike, and how far their shares can move it.
        centre = -np.diff(np.log(tokens / (tokens + 3 * c) / unit))[0]
        scale = (c / (c + tokens / 3)).max() / 2
        words = word_weights(self._urns[hand], counts)
        own = hand_weights(self._urns[hand], self._prior[hand], tokens)

        def terms(places: Floats) -> Iterator[Floats]:
            for u in np.array_split(places, 1 + len(places) // _NODES_AT_ONCE):
                t = centre + scale * np.sinh(u)
                log_y = np.minimum(np.outer(t, [1, -1]), 0)  # Over the larger of the two.
                totals = _merged_totals(log_y, unit, alpha, c - alpha, tokens)
                totals += np.log(scale * np.cosh(u))[:, None]
                for merged, total in zip(_merged_words(others, log_y, counts), totals, strict=True):
                    yield pair_coefficients(words, merged, counts) + own + total[::-1]

        step = 0.25
        low, high = np.arcsinh((40 / np.minimum(alpha, 1) + 20) / scale)
        new = step * np.arange(-math.ceil(low / step), math.ceil(high / step) + 1)
        heights, sums = {}, np.full(tokens + 1, -np.inf)
        while True:
            coarser = sums + math.log(2 * step)
            for u, logs in zip(self._track(new.tolist()), terms(new), strict=True):
                heights[u], sums = log_sum_exp(logs), np.logaddexp(sums, logs)
            finer = sums + math.log(step)
            peak = max(log_sum_exp(finer), log_sum_exp(coarser))
            # A halving squares the error, so the finer of two close rules is far closer.
            if np.abs((np.exp(finer - peak) - np.exp(coarser - peak)).cumsum()).max() < 1e-7:
                return np.asarray(finer)
            places, logs = np.array(sorted(heights.items())).T
            kept = logs > logs.max() - _NEGLIGIBLE + math.log(min(*self._prior, 1))
            kept[1:-1] |= (logs[1:-1] > logs[:-2]) & (logs[1:-1] > logs[2:])
            step /= 2
            new = np.unique(places[kept, None] + [-step, step])


def _concentrations(urns: Sequence[Urn]) -> Floats:
    return np.array([urn.total / urn.step if urn.step else _FIXED for urn in urns])


def _merged_words(urns: Sequence[Urn], log_y: Floats, counts: Ints) -> Floats:
    """Give `word_weights` for two hands as one, at each row of `log_y`, a token at a time."""
    sizes = counts[counts > 0]
    starts = (sizes + 1).cumsum() - (sizes + 1)
    y = np.exp(np.maximum(log_y, -400))[:, :, None]
    own = np.array([urn.parameters[counts > 0] for urn in urns])
    drawn = np.array([[urn.step > 0] for urn in urns])
    logs, had = np.zeros((len(y), (sizes + 1).sum())), np.zeros((len(y), *own.shape))
    for nth in range(1, sizes.max() + 1):
        left = np.flatnonzero(sizes >= nth)
        parts = y * (own[:, left] + had[..., left])
        total, cells = parts.sum(axis=1), starts[left] + nth
        logs[:, cells] = logs[:, cells - 1] + np.log(total / nth)
        had[..., left] = nth * drawn * parts / np.where(total, total, 1)[:, None]
    return logs


def _merged_totals(log_y: Floats, unit: Floats, alpha: Floats, beta: Floats, tokens: int) -> Floats:
    r"""The log weight of each number :math:`n` of tokens for the merged hands, at each `log_y`.

    With :math:`x` the larger of their Beta variables and :math:`\lambda x` the other, it is a
    multiple of :math:`\int x^{\nu - 1} (1 - x)^{b - 1} (1 - \lambda x)^{b' - 1} dx`, where
    :math:`\nu = n + \sum \alpha`. That is integrated for the last :math:`n`, and integration by
    parts then gives the mean of :math:`1 - x` for each :math:`n` from that for the next.
    """
    log_x = log_y + np.log(unit)
    larger, gap = log_x.argmax(axis=1), np.abs(np.diff(log_x))[:, 0]
    b, other, ratio, rest = beta[larger], beta[1 - larger], np.exp(-gap), -np.expm1(-gap)
    nu, top = alpha.sum() + np.arange(tokens + 1), log_x.max(axis=1)
    linear = b + other * ratio - nu[-1] * rest
    peak = np.log(2 * nu[-1] / (linear + np.sqrt(linear**2 + 4 * b * rest * nu[-1])))
    u, width = np.arange(-160, 161)[:, None] / 16, nu[-1] ** -0.5
    odds = peak + width * np.sinh(u)
    logs = nu[-1] * (log_expit(odds) - top) + b * log_expit(-odds) + np.log(width * np.cosh(u) / 16)
    logs += (other - 1) * np.log1p(-ratio * expit(np.minimum(odds, 30)))
    steps = np.empty((tokens + 1, len(b)))
    steps[-1] = last = log_sum_exp(logs, axis=0)
    short, fixed, both = (np.exp(logs - last) * expit(-odds)).sum(axis=0), b * rest, b + other
    for n in reversed(range(tokens)):
        steps[n] = excess = fixed + (nu[n] + both) * ratio * short
        short = excess / (nu[n] + excess)
    steps[:-1] = np.log((1 + steps[:-1] / nu[:-1, None]) * np.exp(top))
    totals = steps[::-1].cumsum(axis=0, dtype=np.longdouble)[::-1].astype(float)
    return np.asarray((totals + log_x @ alpha - log_beta(alpha, beta).sum()).T)
