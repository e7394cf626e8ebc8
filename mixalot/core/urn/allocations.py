"""A blend of any urns in floats, as a sum over how many tokens each hand wrote."""

import itertools
import math
from collections.abc import Sequence

import numpy as np
from scipy.special import gammaln, xlogy

from mixalot.core.arrays import Floats, Ints, Track, log_domain, powers_within
from mixalot.core.limits import check_limit, check_memory
from mixalot.core.numerics.convolution import log_product
from mixalot.core.numerics.distributions import BetaMixture
from mixalot.core.numerics.special import log_rising, log_sum_exp
from mixalot.core.urn.source import Urn

MAX_PAIR_TOKENS = 1_000_000
MAX_ALLOCATION_STEPS = 5_000_000_000
# The priors under which `mixalot.core.urn.three_hands` can take over.
STRONGEST_PRIOR, PRIOR_MARGIN = 1000, 3

_CHUNK_CELLS = 2**15  # Working arrays of this size stay in the processor's cache.
_DEPTH = 300.0  # Terms further down are raised to this, since exp is slow where it underflows.


class Allocations:
    r"""The joint probability of a text and of the number of tokens :math:`m_h` from each hand.

    With :math:`W_{hv}(j)` the weight of :math:`j` tokens of word :math:`v` in urn :math:`h`, and
    :math:`c_m` the coefficients of
    :math:`\prod_v U_v! \sum_{|j| = U_v} \prod_h W_{hv}(j_h) x_h^{j_h} / j_h!`, it is

    .. math:: \frac{c_m}{(\sum_h \alpha_h)_N} \prod_h \frac{(\alpha_h)_{m_h}}{W_h(m_h)}

    where :math:`\alpha` is the prior on the shares and :math:`W_h` weighs all of urn :math:`h`.
    """

    @log_domain
    def __init__(self, urns: Sequence[Urn], prior: Urn, counts: Ints, track: Track) -> None:
        self._prior = prior.parameters
        tokens = int(counts.sum())
        _check_size(counts, len(urns))
        self._dealt = _deals(tokens, len(urns))
        if len(urns) == 2:
            first, second = (word_weights(urn, counts) for urn in urns)
            log_c = pair_coefficients(first, second, counts)[::-1]
        else:
            log_c = _coefficients(urns, counts, self._dealt, track)
        factors = [hand_weights(*hand, tokens) for hand in zip(urns, self._prior, strict=True)]
        self._log_weights = log_c + _add_over_hands(factors, self._dealt)
        constant = gammaln(counts + 1).sum() - log_rising(self._prior.sum(), tokens)
        self.log_evidence = float(log_sum_exp(self._log_weights) + constant)

    @log_domain
    def share(self, hand: int) -> BetaMixture:
        """The posterior of one hand's share, which is a Beta given its number of tokens."""
        weights = self._log_weights
        own = self._dealt[hand]
        kept = weights > weights.max() - 700
        totals = np.bincount(own[kept], np.exp(weights[kept] - weights.max()), own.max() + 1)
        return BetaMixture(np.log(totals), self._prior[hand], np.delete(self._prior, hand).sum())


def steps_needed(counts: Ints, hands: int) -> int:
    """Each token after those of the commonest word passes over the allocations so far."""
    return hands * (_ways(int(counts.sum()), hands + 1) - _ways(int(counts.max()), hands + 1))


def _check_size(counts: Ints, hands: int) -> None:
    tokens = int(counts.sum())
    if hands == 2:
        remedy = "Use two fixed profiles, or a shorter text."
        check_limit(tokens, MAX_PAIR_TOKENS, "tokens in a blend of Dirichlet profiles", remedy)
        return
    remedy = "Use a shorter text, or fewer hands: four fixed or three of any kind take a play."
    if hands == 3:
        remedy = (
            "Use a shorter text, or two hands. Three take a play if each one's prior on its share "
            f"is at most {STRONGEST_PRIOR:,}, and {PRIOR_MARGIN} or more below its concentration."
        )
    what = f"the allocations of {tokens:,} tokens to {hands} hands"
    check_memory(4 * hands * _ways(tokens, hands), what, remedy)
    check_limit(steps_needed(counts, hands), MAX_ALLOCATION_STEPS, f"steps over {what}", remedy)


def hand_weights(urn: Urn, alpha: float, tokens: int) -> Floats:
    """``log((alpha)_m / W(m))`` for ``m`` from 0 to `tokens`."""
    m = np.arange(tokens + 1)
    return np.subtract(log_rising(alpha, m), log_rising(urn.total / urn.step, m) if urn.step else 0)


def word_weights(urn: Urn, counts: Ints) -> Floats:
    """For each word that occurs in turn, ``log(W(j) / j!)`` for ``j`` from 0 to its count."""
    lengths = counts[counts > 0] + 1
    j, a = powers_within(lengths), urn.parameters[counts > 0].repeat(lengths)
    logs = np.asarray(xlogy(j, a), dtype=float)
    if urn.step:
        logs[a > 0] = log_rising(a[a > 0], j[a > 0])
    return np.asarray(logs - gammaln(j + 1))


def pair_coefficients(first: Floats, second: Floats, counts: Ints) -> Floats:
    """Multiply the words' polynomials in the first hand's tokens, from two `word_weights`."""
    sizes = counts[counts > 0]
    ends = (sizes + 1).cumsum() - 1
    logs = first + second[ends.repeat(sizes + 1) - powers_within(sizes + 1)]
    # A word that one hand never writes leaves a single term.
    only_first, only_second = np.isinf(logs[[ends - sizes, ends]])
    product = log_product(logs[np.isfinite(logs)], np.where(only_first | only_second, 1, sizes + 1))
    absent = sizes[only_first].sum(), sizes[only_second].sum()
    return np.pad(product, absent, constant_values=-np.inf)


def _coefficients(urns: Sequence[Urn], counts: Ints, dealt: Ints, track: Track) -> Floats:
    """Multiply the words' polynomials: the commonest outright, and the others a token at a time.

    A word's next token goes to a hand with a weight that is linear in how many that hand has had.
    So each allocation needs only the mean of that number, and no sum over its values.
    """
    hands, ways = dealt.shape
    words = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)]
    if not len(words):
        return np.zeros(1)
    done = int(counts[words[0]])
    commonest = np.where(np.arange(len(counts)) == words[0], counts, 0)
    weights = [word_weights(urn, commonest) for urn in urns]
    # One more cell stands for the allocations that do not exist, and stays at zero weight.
    log_c, had = np.full(ways + 1, -np.inf), np.zeros((hands, ways + 1))
    log_c[: _ways(done, hands)] = _add_over_hands(weights, _deals(done, hands))
    # A further token keeps allocations in order, so the nth that gives a hand any is from the nth.
    sources = np.where(dealt > 0, (dealt > 0).cumsum(axis=1) - 1, ways)
    sources[0] = np.arange(ways)
    parameters = np.array([urn.parameters for urn in urns])
    drawn = np.array([[urn.step > 0] for urn in urns])
    block = 1 + _CHUNK_CELLS // hands
    for word in track(words[1:].tolist()):
        own = parameters[:, [word]]
        had[:, : _ways(done, hands)] = 0.0
        for nth in range(1, counts[word] + 1):
            done += 1
            # No source comes after its allocation, so going backwards allows working in place.
            for stop in range(_ways(done, hands), 0, -block):
                cells = slice(max(stop - block, 0), stop)
                log_total, parts = _next_token(log_c, had, own, sources[:, cells])
                log_c[cells] = log_total - math.log(nth)
                np.multiply(parts, nth * (drawn & (own > 0)), out=had[:, cells])
    return log_c[:-1]


def _next_token(log_c: Floats, had: Floats, own: Floats, sources: Ints) -> tuple[Floats, Floats]:
    """Sum ``c * (own + had)`` over each allocation's `sources`: its log, and each hand's part."""
    terms = np.array([row.take(cells) for row, cells in zip(had, sources, strict=True)])
    terms += own
    np.log(terms, out=terms)
    terms += log_c.take(sources)
    peak = terms.max(axis=0)
    terms -= np.maximum(peak, np.finfo(float).min)
    np.exp(np.maximum(terms, -_DEPTH, out=terms), out=terms)
    total = terms.sum(axis=0)
    return np.log(total) + peak, np.divide(terms, total, out=terms)


def _ways(tokens: int, hands: int) -> int:
    return math.comb(tokens + hands - 1, hands - 1)


def _deals(tokens: int, hands: int) -> Ints:
    """List each hand's tokens (rows) in every allocation (columns), in falling lexical order.

    But for the first hand's row, the list for fewer tokens is the start of this one.
    """
    cuts = itertools.combinations_with_replacement(range(tokens + 1), hands - 1)
    flat = np.fromiter(itertools.chain.from_iterable(cuts), np.int64)
    ends = flat.reshape(-1, hands - 1)[::-1].T.copy()
    return np.diff(ends, axis=0, prepend=0, append=tokens)


def _add_over_hands(logs: Sequence[Floats], dealt: Ints) -> Floats:
    """Add up ``logs[h][m_h]`` for every allocation ``m``."""
    return np.asarray(sum(log[m] for log, m in zip(logs, dealt, strict=True)))
