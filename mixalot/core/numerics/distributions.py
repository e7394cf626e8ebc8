"""Distributions of a share, and the inversion of a distribution function."""

from abc import ABC, abstractmethod
from collections.abc import Callable

import numpy as np
from scipy.special import betainc, expit, logit

from mixalot.core.arrays import Floats, log_domain
from mixalot.core.numerics.special import log_beta, normalised

# Beyond these log odds a share rounds to 0 or to 1.
_LOWEST_LOGIT, _HIGHEST_LOGIT = -700.0, 36.0


class Distribution(ABC):
    """A distribution on [0, 1]. Its methods take flat arrays within that range."""

    mean: float
    var: float

    @abstractmethod
    def pdf(self, x: Floats) -> Floats:
        """The density."""

    @abstractmethod
    def cdf(self, x: Floats) -> Floats:
        """The distribution function."""

    @log_domain
    def ppf(self, q: Floats) -> Floats:
        """The quantiles, found in log odds so that a share piled against 0 keeps its digits."""

        def cdf_and_slope(t: Floats) -> tuple[Floats, Floats]:
            x = expit(t)
            return self.cdf(x), self.pdf(x) * x * (1 - x)

        start = np.full(len(q), np.clip(logit(self.mean), _LOWEST_LOGIT, _HIGHEST_LOGIT))
        t = invert(cdf_and_slope, q, start, _LOWEST_LOGIT, _HIGHEST_LOGIT)
        return np.where((q > 0) & (q < 1), expit(t), q)


def invert(
    function: Callable[[Floats], tuple[Floats, Floats]],
    targets: Floats,
    start: Floats,
    lowest: float,
    highest: float,
) -> Floats:
    """Solve ``function(x) = targets`` by Newton's method, bisecting where that would stray.

    `function` is increasing, and returns its values and its slopes.
    """
    x, low, high = start, np.full_like(start, lowest), np.full_like(start, highest)
    previous_step = high - low
    while previous_step.max() > 1e-12:
        values, slopes = function(x)
        above = values > targets
        low, high = np.where(above, low, x), np.where(above, x, high)
        with np.errstate(all="ignore"):
            newton = x - (values - targets) / slopes
        trusted = (low <= newton) & (newton <= high) & (np.abs(newton - x) < 0.9 * previous_step)
        following = np.where(trusted, newton, (low + high) / 2)
        following = np.where(previous_step > 1e-12, following, x)
        x, previous_step = following, np.abs(following - x)
    return x


class BetaMixture(Distribution):
    """The mixture over ``m = 0 ... N`` of ``Beta(a + m, b + N - m)``, given its log weights."""

    @log_domain
    def __init__(self, log_weights: Floats, a: float, b: float) -> None:
        kept = np.flatnonzero(log_weights > log_weights.max() - 100)
        m = np.arange(kept[0], kept[-1] + 1)
        self._weights = normalised(log_weights[m])
        self._a, self._b = a + m, b + (len(log_weights) - 1 - m)
        self._log_beta = log_beta(self._a, self._b)
        size = a + b + (len(log_weights) - 1)
        means = self._a / size
        self.mean = float(self._weights @ means)
        within = means * (self._b / size) / (size + 1)
        self.var = float(self._weights @ (within + (means - self.mean) ** 2))

    def pdf(self, x: Floats) -> Floats:
        """The density."""
        return self._sum_of_powers(x, self._a - 1, self._b - 1, self._weights)

    def cdf(self, x: Floats) -> Floats:
        """The distribution function, from one incomplete beta function and a recurrence.

        ``I(x; a, b) - I(x; a + 1, b - 1) = x^a (1 - x)^(b - 1) / (a B(a, b))``, and each such
        difference counts for all the components up to it.
        """
        steps = (self._weights.cumsum() / self._a)[:-1]
        differences = self._sum_of_powers(x, self._a[:-1], self._b[:-1] - 1, steps)
        return np.asarray(np.minimum(betainc(self._a[-1], self._b[-1], x) + differences, 1.0))

    @log_domain
    def _sum_of_powers(self, x: Floats, a: Floats, b: Floats, weights: Floats) -> Floats:
        """Sum ``weights x^a (1 - x)^b / B`` over the first ``len(weights)`` components."""
        constants = np.log(weights) - self._log_beta[: len(weights)]
        # With a finite stand-in for log(0), 0 ** 0 is 1 and every other power of 0 is 0 or inf.
        logs = np.maximum(np.column_stack([np.log(x), np.log1p(-x)]), -1e200)
        powers = np.array([a, b])
        blocks = np.array_split(logs, 1 + len(x) * len(weights) // 200_000)
        with np.errstate(over="ignore"):
            return np.concatenate(
                [np.exp(part @ powers + constants).sum(axis=1) for part in blocks]
            )


class Histogram(Distribution):
    """A distribution with `masses` at 0, in each of equal cells from 0 to 1, and at 1."""

    @log_domain
    def __init__(self, masses: Floats) -> None:
        self._cells, points = masses[1:-1], grid(len(masses) - 2)
        self._edges, self._below = np.linspace(0, 1, len(masses) - 1), masses[:-1].cumsum()
        self.mean = min(float(masses @ points), 1.0)
        within = self._cells.sum() / (12 * len(self._cells) ** 2)
        self.var = float(masses @ (points - self.mean) ** 2 + within)

    def pdf(self, x: Floats) -> Floats:
        """The density, which leaves out the masses at 0 and 1."""
        size = len(self._cells)
        return np.asarray(self._cells[np.minimum(x * size, size - 1).astype(int)] * size)

    def cdf(self, x: Floats) -> Floats:
        """The distribution function."""
        return np.where(x < 1, np.interp(x, self._edges, self._below.clip(max=1)), 1.0)

    def ppf(self, q: Floats) -> Floats:
        """The quantiles."""
        return np.where((q > 0) & (q < 1), np.interp(q, self._below, self._edges), q)


def grid(cells: int) -> Floats:
    """The share that each mass of a `Histogram` stands for: 0, the middle of each cell, and 1."""
    return np.concatenate([[0], (np.arange(cells) + 0.5) / cells, [1]])
