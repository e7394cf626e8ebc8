"""A blend of two fixed profiles in floats, for many texts at once and at any length."""

from collections.abc import Sequence

import numpy as np
from scipy.special import expit, log_expit, logit, xlog1py, xlogy

from mixalot.core.arrays import Floats, Ints, log_domain
from mixalot.core.numerics.distributions import Distribution
from mixalot.core.numerics.panels import tabulate
from mixalot.core.numerics.special import log_beta
from mixalot.core.urn.source import Urn

_CELLS_AT_ONCE = 200_000


class FixedPair:
    r"""The posterior of the first hand's share :math:`w` in each row of `counts`.

    In the log odds :math:`t` its density is proportional to

    .. math:: w^a (1 - w)^b \prod_v (w p_v + (1 - w) q_v)^{U_v}

    whose log is concave in :math:`w` for every prior, so it has one peak. Texts that need the same
    panel of :math:`t` share its logarithms, and cost one matrix product.
    """

    @log_domain
    def __init__(self, urns: Sequence[Urn], prior: Urn, counts: Ints) -> None:
        self._arguments = urns, prior, counts
        p, q = (urn.parameters for urn in urns)
        both = (p > 0) & (q > 0) & counts.any(axis=0)
        self._p, self._q, self._counts = p[both], q[both], counts[:, both].astype(float)
        # A word that only one hand writes is a plain power of w or of 1 - w, like the prior.
        own = np.column_stack([counts[:, q == 0].sum(axis=1), counts[:, p == 0].sum(axis=1)])
        self._powers = prior.parameters + own

        tokens = counts.sum(axis=1) + prior.parameters.sum()
        contrast = np.abs(np.log(self._p / self._q)).max(initial=0)
        reach = contrast + np.log1p(tokens.max()) + 100 / min(prior.parameters.min(), 1)
        self.panels = tabulate(self._rise, reach, noise=1e-13 + 2e-15 * np.sqrt(tokens))

        shares = expit(self.panels.points)
        self.means = self.panels.expect(shares)
        self.variances = self.panels.expect((shares - self.means[:, None, None]) ** 2)
        t = self.panels.anchor[:, None]
        # Measured down from the larger rate, so that a rate next to 1 keeps its digits.
        mixed = expit(t) * self._p + expit(-t) * self._q
        gap = np.abs(self._p - self._q) * expit(np.where(self._p > self._q, -t, t))
        self.log_evidences: Floats = (
            xlogy(counts, np.maximum(p, q)).sum(axis=1)
            - np.vecdot(self._counts, np.log1p(gap / mixed))
            + np.vecdot(self._powers, log_expit(t * [1, -1]))
            - log_beta(*prior.parameters)
            - self.panels.log_at_anchor
        )

    @property
    def log_evidence(self) -> float:
        """The log evidence of the first text."""
        return float(self.log_evidences[0])

    def share(self, hand: int) -> Distribution:
        """The posterior of one hand's share of the first text."""
        urns, prior, counts = self._arguments
        return _Share(FixedPair(urns[::-1], prior.take([1, 0]), counts) if hand else self)

    @log_domain
    def quantiles(self, rows: Ints, q: Floats) -> Floats:
        """The quantile of the share in each of the texts `rows`, at the matching `q`."""
        return np.where((q > 0) & (q < 1), expit(self.panels.ppf(rows, q)), q)

    @log_domain
    def density(self, row: int, x: Floats) -> Floats:
        """The density of the share in one text, from the formula, so the far tails are right."""
        anchor, (a, b) = self.panels.anchor[row], self._powers[row]
        blocks = np.array_split(logit(x) - anchor, 1 + len(x) * len(self._p) // _CELLS_AT_ONCE)
        logs = np.concatenate([self._counts[row] @ self._word_rises(anchor, t) for t in blocks])
        logs += (
            xlogy(a - 1, x) + xlog1py(b - 1, -x) - a * log_expit(anchor) - b * log_expit(-anchor)
        )
        with np.errstate(over="ignore"):
            return np.asarray(np.exp(logs + self.panels.log_at_anchor[row]))

    def _rise(self, rows: Ints, t: float, steps: Floats) -> Floats:
        own = np.array([_share_rises(t, steps), _share_rises(-t, -steps)])
        return np.asarray(
            self._counts[rows] @ self._word_rises(t, steps) + self._powers[rows] @ own
        )

    def _word_rises(self, t: float, steps: Floats) -> Floats:
        """The change in each word's log rate from `t` to ``t + steps``, free of cancellation."""
        ends = t + steps
        moves = expit(np.maximum(t, ends)) * expit(-np.minimum(t, ends))
        moves *= np.copysign(np.expm1(-np.abs(steps)), steps)
        change = np.outer(self._p - self._q, moves)
        before = self._p * expit(t) + self._q * expit(-t)
        after = np.column_stack([self._p, self._q]) @ expit(np.array([ends, -ends]))
        return np.copysign(np.log1p(np.abs(change) / np.minimum(before[:, None], after)), change)


def _share_rises(t: float, steps: Floats) -> Floats:
    """The change in the log of the share from log odds `t` to ``t + steps``."""
    near = -np.log1p(expit(-t) * np.expm1(-np.clip(steps, -1, 1)))
    return np.where(np.abs(steps) < 1, near, log_expit(t + steps) - log_expit(t))


class _Share(Distribution):
    def __init__(self, pair: FixedPair) -> None:
        self._pair = pair
        self.mean, self.var = float(pair.means[0]), float(pair.variances[0])

    def pdf(self, x: Floats) -> Floats:
        return self._pair.density(0, x)

    def cdf(self, x: Floats) -> Floats:
        inside = self._pair.panels.cdf(np.zeros(len(x), dtype=np.int64), logit(x))
        return np.where((x > 0) & (x < 1), inside, x)

    def ppf(self, q: Floats) -> Floats:
        return self._pair.quantiles(np.zeros(len(q), dtype=np.int64), q)
