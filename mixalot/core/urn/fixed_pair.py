"""A blend of two fixed profiles in floats, for many texts at once and at any length."""

import math
from functools import cached_property, lru_cache

import numpy as np
from scipy.special import expit, log_expit, logit, xlog1py, xlogy

from mixalot.core.arrays import Bools, Floats, Ints, log_domain
from mixalot.core.limits import check_memory
from mixalot.core.numerics.distributions import Distribution
from mixalot.core.numerics.jacobi import gauss_rule
from mixalot.core.numerics.panels import Panels, tabulate
from mixalot.core.numerics.special import log_beta
from mixalot.core.urn.source import Urn

_CELLS_AT_ONCE = 200_000
_GAUSS_DEGREE = 15_000  # Past this the panels cost less than one rule.


class FixedPair(Distribution):
    r"""The posterior of the first hand's share :math:`w` in each row of `counts`.

    The rates `p` and `q` are each one row for all the texts, or each a row a text. In the log odds
    :math:`t`, under a Beta prior of parameters `prior`, the density is proportional to

    .. math:: w^a (1 - w)^b \prod_v (w p_v + (1 - w) q_v)^{U_v}

    whose log is concave in :math:`w` for every prior, so it has one peak. Texts that have the same
    rates and need the same panel of :math:`t` share its logarithms, and cost one matrix product.
    `share` gives it as the `Distribution` of the first text.
    """

    def __init__(self, p: Floats, q: Floats, prior: Floats, counts: Ints | Floats) -> None:
        used = counts.any(axis=0)
        self._p, self._q = p.compress(used, axis=-1), q.compress(used, axis=-1)
        self._prior, self._counts = prior, counts.compress(used, axis=-1).astype(float)

    @cached_property
    @log_domain
    def log_evidences(self) -> Floats:
        r"""The log evidence of each text, by a single Gauss rule where a small one is enough.

        A word's rate is the lower of its two, plus their gap times :math:`w` or :math:`1 - w`. So
        the likelihood is a sum of positive terms :math:`w^i (1 - w)^j`, and a token raises the
        degree with a chance of at most the gap over the higher rate. Bernstein's inequality bounds
        that degree :math:`d`, and :math:`n` nodes miss each term by :math:`2 e^{-2 n^2 / d}` of it.
        """
        low, (a, b) = np.minimum(self._p, self._q), self._prior.tolist()
        if not low.all() or 4 * low.size > _CELLS_AT_ONCE:
            return self._log_evidences_by_panels()
        gains = np.array([self._p, self._q]) - low
        gap = gains[0] + gains[1]
        mean = float(np.vecdot(self._counts, gap / (low + gap)).max())
        degree = mean + math.sqrt(62 * mean) + 21 + a + b
        if degree > _GAUSS_DEGREE:
            return self._log_evidences_by_panels()
        nodes, log_weights = _rule(a, b, 8 + 8 * int(math.sqrt(degree) / 2 + 0.5))
        rises = (gains / low).reshape(2, -1).T @ nodes
        np.log1p(rises, out=rises)
        logs = _weighed(self._counts, rises.reshape(*low.shape, len(log_weights))) + log_weights
        peak = logs.max(axis=1)
        total = np.exp(logs - peak[:, None]).sum(axis=1)
        return np.asarray(np.log(total) + peak + np.vecdot(self._counts, np.log(low)))

    @property
    def log_evidence(self) -> float:
        """The log evidence of the first text."""
        return float(self.log_evidences[0])

    def share(self, hand: int) -> Distribution:
        """The posterior of one hand's share of the first text."""
        pair = FixedPair(self._q, self._p, self._prior[::-1], self._counts) if hand else self
        pair.mean, pair.var = (float(moment[0]) for moment in pair.moments())
        return pair

    @cached_property
    @log_domain
    def panels(self) -> Panels:
        """The densities of the log odds."""
        p, q, counts, powers = self._parts

        def rise(rows: Ints, t: float, steps: Floats) -> Floats:
            rates = (p, q) if p.ndim == 1 else (p[rows], q[rows])
            words = _weighed(counts[rows], _word_rises(*rates, t, steps))
            return np.asarray(words + powers[rows] @ _share_rises(t, steps))

        tokens = self._counts.sum(axis=1) + self._prior.sum()
        reach = _reach(p, q, self._prior, tokens.max())
        return tabulate(rise, reach, noise=1e-13 + 2e-15 * np.sqrt(tokens))

    @log_domain
    def moments(self) -> tuple[Floats, Floats]:
        """The mean and the variance of the share in each text."""
        shares = expit(self.panels.points)
        means = self.panels.expect(shares)
        return means, self.panels.expect((shares - means[:, None, None]) ** 2)

    @log_domain
    def quantiles(self, rows: Ints, q: Floats) -> Floats:
        """The quantile of the share in each of the texts `rows`, at the matching `q`."""
        return np.where((q > 0) & (q < 1), expit(self.panels.ppf(rows, q)), q)

    def ppf(self, q: Floats) -> Floats:
        """The quantiles."""
        return self.quantiles(np.zeros(len(q), dtype=np.int64), q)

    def cdf(self, x: Floats) -> Floats:
        """The distribution function."""
        inside = self.panels.cdf(np.zeros(len(x), dtype=np.int64), logit(x))
        return np.where((x > 0) & (x < 1), inside, x)

    @log_domain
    def pdf(self, x: Floats) -> Floats:
        """The density, from the formula, so that the far tails are right."""
        p, q, counts, powers = self._parts
        anchor, (a, b) = self.panels.anchor[0], powers[0]
        blocks = np.array_split(logit(x) - anchor, 1 + len(x) * len(p) // _CELLS_AT_ONCE)
        logs = np.concatenate([counts[0] @ _word_rises(p, q, anchor, t) for t in blocks])
        logs += (
            xlogy(a - 1, x) + xlog1py(b - 1, -x) - a * log_expit(anchor) - b * log_expit(-anchor)
        )
        with np.errstate(over="ignore"):
            return np.asarray(np.exp(logs + self.panels.log_at_anchor[0]))

    @cached_property
    def _parts(self) -> tuple[Floats, Floats, Floats, Floats]:
        """The rates and counts of the words that both hands write, and the powers of the shares."""
        p, q, own = _shared(self._p, self._q)
        powers = self._prior + _weighed(self._counts, own)
        return p, q, self._counts * ~own.any(axis=-1), powers

    def _log_evidences_by_panels(self) -> Floats:
        (p, q, counts, powers), t = self._parts, self.panels.anchor[:, None]
        # Measured down from the larger rate, so that a rate next to 1 keeps its digits.
        gap = np.abs(p - q) * expit(np.where(p > q, -t, t))
        return np.asarray(
            xlogy(self._counts, np.maximum(self._p, self._q)).sum(axis=1)
            - np.vecdot(counts, np.log1p(gap / (expit(t) * p + expit(-t) * q)))
            + np.vecdot(powers, log_expit(t * [1, -1]))
            - log_beta(*self._prior)
            - self.panels.log_at_anchor
        )


@log_domain
def means_without_each(urns: tuple[Urn, ...], prior: Floats, counts: Ints) -> Floats:
    r"""The first hand's mean share with each word in turn struck from the text and both urns.

    Striking word :math:`v` divides the rates by :math:`1 - p_v` and :math:`1 - q_v`, which only
    shifts the log odds. With :math:`r_v = w p_v + (1 - w) q_v`, the density is then that of the
    whole text over :math:`r_v^{U_v} (1 - r_v)^{N - U_v + a + b}`: one sum over words serves all.
    """
    check_memory(1000 * len(counts), "the shares without each word", "Keep fewer words.")
    p, q, own = _shared(*(urn.parameters for urn in urns))
    rests = ([(urn.total - balls) / urn.total for balls in urn.balls] for urn in urns)
    rest_p, rest_q, emptied = _shared(*map(np.array, rests))
    shared, powers = counts * ~own.any(axis=1), prior + counts @ own - counts[:, None] * own
    tokens = counts.sum() + prior.sum()

    def rise(rows: Ints, t: float, steps: Floats) -> Floats:
        words = shared[:, None] * _word_rises(p, q, t, steps)
        rest = (tokens - counts[rows, None]) * _word_rises(rest_p[rows], rest_q[rows], t, steps)
        share = powers[rows] @ _share_rises(t, steps)
        return np.asarray(words.sum(axis=0) - words[rows] - rest + share)

    shifts = np.log(rest_p / rest_q)
    reach = _reach(p, q, prior, tokens) + np.abs(shifts).max()
    panels = tabulate(rise, reach, noise=np.full(len(counts), 1e-13 + 1e-15 * tokens))
    means = panels.expect(expit(panels.points + shifts[:, None, None]))
    return np.where(emptied.any(axis=1), np.nan, means)


@lru_cache(256)
def _rule(a: float, b: float, size: int) -> tuple[Floats, Floats]:
    """Nodes and log weights for ``Beta(a, b)``, with its whole powers left to the integrand."""
    whole = np.ceil([a, b]) - 1
    rest = [a, b] - whole
    nodes, weights = gauss_rule(*rest, size)
    return nodes, np.log(weights) + whole @ np.log(nodes) + log_beta(*rest) - log_beta(a, b)


def _shared(p: Floats, q: Floats) -> tuple[Floats, Floats, Bools]:
    """Mark the words that only one hand writes, mere powers of its share, and give them rates 1."""
    own = np.stack([q == 0, p == 0], axis=-1)
    return np.where(own.any(axis=-1), 1, p), np.where(own.any(axis=-1), 1, q), own


def _reach(p: Floats, q: Floats, prior: Floats, tokens: float) -> float:
    """The log odds beyond which the density is negligible."""
    return float(np.abs(np.log(p / q)).max(initial=0) + np.log1p(tokens) + 100 / min(*prior, 1))


def _weighed(counts: Floats, terms: Floats | Bools) -> Floats:
    """Sum over each text's tokens the `terms` of its words, which all texts or each may have."""
    return np.asarray(counts @ terms if terms.ndim == 2 else (counts[:, None] @ terms)[:, 0])


def _word_rises(p: Floats, q: Floats, t: float, steps: Floats) -> Floats:
    """The change in each word's log rate from `t` to ``t + steps``, free of cancellation."""
    ends = t + steps
    moves = expit(np.maximum(t, ends)) * expit(-np.minimum(t, ends))
    moves *= np.copysign(np.expm1(-np.abs(steps)), steps)
    before = (p * expit(t) + q * expit(-t))[..., None]
    rises: Floats = (p - q)[..., None] / before * moves
    if rises.min(initial=0) > -0.95:
        return np.asarray(np.log1p(rises, out=rises))
    # A rate that falls far is measured from where it ends.
    after = np.stack([p, q], axis=-1) @ expit(np.array([ends, -ends]))
    return np.asarray(np.sign(rises) * np.log1p(np.abs(rises) * np.maximum(before / after, 1)))


def _share_rises(t: float, steps: Floats) -> Floats:
    """The change in the log of each hand's share, from log odds `t` to ``t + steps``."""
    start, steps = np.array([[t], [-t]]), np.array([steps, -steps])
    near = -np.log1p(expit(-start) * np.expm1(-np.clip(steps, -1, 1)))
    far = log_expit(start + steps) - log_expit(start)
    return np.asarray(np.where(np.abs(steps) < 1, near, far))
