r"""Groups whose texts scatter about a shared profile, as the works of one author do.

A count becomes a relative deviation :math:`z_{iv}` from the word's common rate, on the square-root
scale. Within a group, each word has its own offset and its own scale, both integrated out:

.. math::

    z_{iv} \sim N(b, s\,w_{iv}), \qquad b \sim N(0, s\,\tau_v), \qquad
    \nu / s \sim \chi^2_\nu

One author's scatter cannot be learnt from texts that may all be by different authors, so its level
comes from the constants below. They were fitted to known authors; `docs/group.md` says which.
"""

from dataclasses import dataclass
from functools import cache
from typing import Self

import numpy as np
from scipy.special import gammaln, xlogy

from mixalot.core.arrays import Floats, Ints

# The relative variance, beyond sampling, of a word at 1% in one author's texts of 10,000 tokens,
# and the powers by which it falls with the word's rate and the text's length.
_SCATTER, _RATE_POWER, _LENGTH_POWER = 0.022, 0.36, 0.29
# The variance between groups over that within them: a multiple of the spread, and its least value.
_CONTRAST, _LEAST_CONTRAST = 0.5, 0.8
# A word expected less often than this in a typical text is mostly zeros, which agree and would join
# any texts. It is set aside, unless it is among the few commonest.
_LEAST_COUNT, _FEWEST_WORDS = 1.5, 20
# How many texts' worth of belief says that a word is no more erratic than the others.
_PRIOR_TEXTS = 1.2
# The degrees of freedom of each word's scale in each group.
_FREEDOM = 4.8
# Words rise and fall together, so k of them count as 1 / (1 / k + 1 / this) independent ones.
_MOST_WORDS = 104.0
# In the texts' overall spread: the power of its rate by which a word counts, and the discount for
# each unit of slope towards the rare words.
_LEANING, _BURST_DISCOUNT = 0.7, 2.0
# Clusters vouch for a spread of up to this multiple of their tightness, which is from 0 to 1.
_CLUSTERED_SPREAD = 4.0
# Texts that differ by more than this multiple of the usual scatter get more scatter to match.
_MOST_SPREAD = 6.0


@dataclass(frozen=True, eq=False)
class ScatteredGroups:
    """The quasi-evidence for groups of texts that scatter, from sums of their `rows`.

    A row holds a one, then each word's precision ``p``, then ``p z``, then ``p z**2``. Variances
    are in units of the word's `tau`, the variance between groups.
    """

    rows: Floats
    power: float

    @classmethod
    def fit(cls, counts: Ints) -> Self:
        """Set the variances for `counts`, which have no empty row or column."""
        tokens = counts.sum(axis=1, keepdims=True).astype(float)
        # A long text knows its rates better, but they are still only those of one text.
        rates = (counts / np.sqrt(tokens)).sum(axis=0) / np.sqrt(tokens).sum()
        least = _LEAST_COUNT / np.exp(np.log(tokens).mean())
        telling = rates >= min(least, np.sort(rates)[-_FEWEST_WORDS:][0])
        counts, rates = counts[:, telling], rates[telling]
        n, k = counts.shape
        z, within = _deviations(counts, tokens * rates)
        within += _SCATTER * (rates / 0.01) ** -_RATE_POWER * (tokens / 1e4) ** -_LENGTH_POWER
        precision = (1 / within).sum(axis=0)
        z -= (z / within).sum(axis=0) / precision
        scores = z / np.sqrt(within)
        spread = _spread(scores, rates)
        erratic = (_PRIOR_TEXTS + (scores**2).sum(axis=0) / spread) / (_PRIOR_TEXTS + n - 1)
        tau = np.clip(_CONTRAST * spread, _LEAST_CONTRAST, _CONTRAST * _MOST_SPREAD) * n / precision
        z /= np.sqrt(tau * max(1.0, spread / _MOST_SPREAD))
        p = tau / (within * erratic)
        return cls(np.c_[np.ones(n), p, p * z, p * z * z], 1 / (1 + k / _MOST_WORDS))

    @property
    def log_by_number(self) -> Floats:
        """What 1, 2, ... groups gain from the common rates being unknown, relative to one group.

        This is the Gaussian integral over those rates, with the groups taken as equal in size.
        """
        n, k = len(self.rows), self.rows.shape[1] // 3
        variance = 1 / np.arange(1, n + 1)[:, None] + 1 / self.rows[:, 1 : k + 1].sum(axis=0)
        return np.asarray(self.power / 2 * np.log(variance / variance[0]).sum(axis=1))

    def log_weights(self, sums: Floats) -> Floats:
        """Compute each group's tempered Student log density, less what all partitions share."""
        size, k = sums[:, 0], sums.shape[1] // 3
        p, pz, pzz = (sums[:, 1 + i * k : 1 + (i + 1) * k] for i in range(3))
        precision = 1 + p
        misfit = pzz - pz * pz / precision
        half = (_FREEDOM + size) / 2
        log_density = (
            k * (gammaln(half) - gammaln(_FREEDOM / 2) + _FREEDOM / 2 * np.log(_FREEDOM))
            - np.log(precision, out=precision).sum(axis=1) / 2
            - half * np.log(misfit + _FREEDOM, out=misfit).sum(axis=1)
        )
        return np.asarray(self.power * log_density)


def _spread(scores: Floats, rates: Floats) -> float:
    """Average the variance among the texts of `scores`, which have unit variance within an author.

    The mean is geometric and leans on common words, so that names and topics cannot move it.
    Variances that rise towards the rare words may be bursts within texts, and lower it. But bursts
    leave all texts about equally far apart, so clusters raise it again, as far as the plain mean.
    """
    variances = ((scores**2).sum(axis=0) + 0.5) / (len(scores) - 1)
    x, y = np.log(rates), np.log(variances)
    x -= x.mean()
    slope = x @ y / (x @ x + 1)
    wary = np.exp(np.average(y, weights=rates**_LEANING) + _BURST_DISCOUNT * min(slope, 0))
    vouched = _CLUSTERED_SPREAD * _tightness(scores / np.sqrt(variances))
    return float(max(wary, min(vouched, np.exp(y.mean()))))


def _tightness(points: Floats) -> float:
    """Find the fraction by which nearest neighbours are closer than others, in squared distance."""
    products = points @ points.T
    distances = products.diagonal()[:, None] + products.diagonal() - 2 * products
    others = np.sort(distances)[:, 1:]
    # The one keeps copies of a single text from dividing by zero.
    return float((others.mean() - others[:, 0].mean()) / (others.mean() + 1))


def _deviations(counts: Ints, expected: Floats) -> tuple[Floats, Floats]:
    """Estimate each count's relative excess over `expected`, and that estimate's variance.

    Anscombe's root is centred and scaled by its exact Poisson moments. Its large-count ones are
    biased for rare words, by an amount that would group texts by their length.
    """
    grid, *moments = _root_moments()
    position = np.log(expected)
    bias, slope, variance = (np.interp(position, grid, moment) for moment in moments)
    slope *= np.sqrt(expected)
    z = (np.sqrt(counts + 3 / 8) - np.sqrt(expected + 1 / 8) - bias) / slope
    return z, variance / slope**2


@cache
def _root_moments() -> tuple[Floats, Floats, Floats, Floats]:
    """Tabulate by log mean the root's bias, slope and variance, in forms that level off."""
    mean, count = np.geomspace(1e-6, 60, 160), np.arange(200)
    chances = np.exp(xlogy(count, mean[:, None]) - mean[:, None] - gammaln(count + 1))
    root = np.sqrt(count + 3 / 8)
    first = chances @ root
    slope = np.sqrt(mean) * (chances[:, :-1] @ np.diff(root))
    return np.log(mean), first - np.sqrt(mean + 1 / 8), slope, chances @ root**2 - first**2
