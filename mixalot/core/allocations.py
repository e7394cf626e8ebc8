"""A blend of any urns in floats, as a sum over how many tokens each hand wrote."""

import math
from collections.abc import Sequence
from functools import reduce

import numpy as np
from scipy.special import gammaln, xlogy

from mixalot.core.arrays import Floats, Ints, Track, log_domain
from mixalot.core.convolution import log_convolve, log_convolve_grids
from mixalot.core.distributions import BetaMixture
from mixalot.core.integers import smallest_first
from mixalot.core.limits import check_limit
from mixalot.core.special import log_rising, log_sum_exp
from mixalot.core.urn import Urn

MAX_PAIR_TOKENS = 1_000_000
MAX_ALLOCATIONS = 20_000_000
MAX_ALLOCATION_STEPS = 5_000_000_000


class Allocations:
    r"""The joint probability of a text and of the number of tokens :math:`m_h` from each hand.

    With :math:`W_{hv}(j)` the weight of :math:`j` tokens of word :math:`v` in urn :math:`h`, and
    :math:`c_m` the coefficients of
    :math:`\prod_v U_v! \sum_{|j| = U_v} \prod_h W_{hv}(j_h) x_h^{j_h} / j_h!`, it is

    .. math:: \frac{c_m}{(\sum_h \alpha_h)_N} \prod_h \frac{(\alpha_h)_{m_h}}{W_h(m_h)}

    where :math:`\alpha` is the prior on the shares and :math:`W_h` weighs all of urn :math:`h`.
    The last hand takes the tokens that remain, so it has no axis.
    """

    @log_domain
    def __init__(self, urns: Sequence[Urn], prior: Urn, counts: Ints, track: Track) -> None:
        self._prior = prior.parameters
        tokens = int(counts.sum())
        _check_size(counts, len(urns))
        pair = len(urns) == 2
        log_c = (
            _pair_coefficients(urns, counts) if pair else _grid_coefficients(urns, counts, track)
        )
        m = np.arange(tokens + 1)
        factors = [
            log_rising(alpha, m) - (log_rising(urn.total / urn.step, m) if urn.step else 0.0)
            for alpha, urn in zip(self._prior, urns, strict=True)
        ]
        self._log_weights = log_c + _on_simplex(factors)
        constant = gammaln(counts + 1).sum() - log_rising(self._prior.sum(), tokens)
        self.log_evidence = float(log_sum_exp(self._log_weights.ravel()) + constant)

    @log_domain
    def share(self, hand: int) -> BetaMixture:
        """The posterior of one hand's share, which is a Beta given its number of tokens."""
        weights = self._log_weights
        tokens = len(weights) - 1
        own = _tokens_by_hand(tokens, len(self._prior))[hand]
        kept = weights > weights.max() - 700
        numbers = np.broadcast_to(own, weights.shape)[kept]
        totals = np.bincount(numbers, np.exp(weights[kept] - weights.max()), tokens + 1)
        return BetaMixture(np.log(totals), self._prior[hand], np.delete(self._prior, hand).sum())


def _check_size(counts: Ints, hands: int) -> None:
    remedy = "Use fixed profiles, fewer hands or a shorter text."
    tokens = int(counts.sum())
    if hands == 2:
        check_limit(tokens, MAX_PAIR_TOKENS, "tokens in a blend of Dirichlet profiles", remedy)
        return
    remedy += " Three or four fixed profiles also need a prior of 0.0001 or more."
    what = f"allocations of {tokens:,} tokens to {hands} hands"
    check_limit((tokens + 1) ** (hands - 1), MAX_ALLOCATIONS, what, remedy)
    ordered = np.sort(counts[counts > 0])[::-1]
    steps = sum(
        (before + 1) ** (hands - 1) * math.comb(n + hands - 1, n)
        for before, n in zip(ordered.cumsum().tolist(), ordered[1:].tolist(), strict=False)
    )
    check_limit(steps, MAX_ALLOCATION_STEPS, f"steps in the sum over {what}", remedy)


def _word_weights(urn: Urn, counts: Ints) -> list[Floats]:
    """For each word that occurs, ``log(W(j) / j!)`` for ``j`` from 0 to its count."""
    words = np.flatnonzero(counts)
    lengths = counts[words] + 1
    ends = lengths.cumsum()
    j = np.arange(lengths.sum()) - np.repeat(ends - lengths, lengths)
    a = np.repeat(urn.parameters[words], lengths)
    logs = np.asarray(xlogy(j, a), dtype=float)
    if urn.step:
        logs[a > 0] = log_rising(a[a > 0], j[a > 0])
    logs -= gammaln(j + 1)
    return [logs[end - n : end] for end, n in zip(ends.tolist(), lengths.tolist(), strict=True)]


def _pair_coefficients(urns: Sequence[Urn], counts: Ints) -> Floats:
    factors, lowest_power = [], 0
    for first, second in zip(*(_word_weights(urn, counts) for urn in urns), strict=True):
        factor = first + second[::-1]
        # A word that one hand never writes leaves a single term.
        if factor[0] == -np.inf:
            factor, lowest_power = factor[-1:], lowest_power + len(factor) - 1
        elif factor[-1] == -np.inf:
            factor = factor[:1]
        factors.append(factor)
    product = smallest_first(log_convolve, factors or [np.zeros(1)], len)
    log_c = np.full(counts.sum() + 1, -np.inf)
    log_c[lowest_power : lowest_power + len(product)] = product
    return log_c


def _grid_coefficients(urns: Sequence[Urn], counts: Ints, track: Track) -> Floats:
    by_word = zip(*(_word_weights(urn, counts) for urn in urns), strict=True)
    # The commonest words have the most terms, so they go first, while the product is small.
    factors = sorted(map(_on_simplex, by_word), key=len, reverse=True)
    return reduce(log_convolve_grids, track(factors or [np.zeros((1,) * (len(urns) - 1))]))


def _tokens_by_hand(tokens: int, hands: int) -> list[Ints]:
    """Each hand's tokens over the grid of allocations; the last is negative off the simplex."""
    axes = np.indices((tokens + 1,) * (hands - 1), dtype=np.int64, sparse=True)
    return [*axes, tokens - reduce(np.add, axes)]


def _on_simplex(logs: Sequence[Floats]) -> Floats:
    """Add up ``logs[h][m_h]`` for every allocation ``m`` of ``len(logs[0]) - 1`` tokens."""
    numbers = _tokens_by_hand(len(logs[0]) - 1, len(logs))
    total = sum(log[np.maximum(m, 0)] for log, m in zip(logs, numbers, strict=True))
    return np.where(numbers[-1] >= 0, total, -np.inf)
