"""Polynomials orthonormal under a Beta distribution: Gauss rules, and densities as series.

A point is held as two rows, ``x`` and ``1 - x``, since a node can lie within rounding of an end.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
from scipy.special import betainc, xlog1py, xlogy
lazy from scipy.linalg import eigvalsh_tridiagonal

from mixalot.core.arrays import Floats, log_domain
from mixalot.core.numerics.distributions import Distribution
from mixalot.core.numerics.special import log_beta


def _factors(a: float, b: float, size: int) -> tuple[Floats, Floats]:
    """The two diagonals of the Cholesky factor of the Jacobi matrix of ``Beta(a, b)``."""
    n, total = np.arange(1, size + 1), a + b
    odd = (n + a) * (n - 1 + total) / ((2 * n - 1 + total) * (2 * n + total))
    even = n * (n - 1 + b) / ((2 * n - 2 + total) * (2 * n - 1 + total))
    return np.sqrt(np.append(a / total, odd[:-1])), np.sqrt(even)


def orthonormal(a: float, b: float, size: int, points: Floats) -> Floats:
    """The first `size` polynomials orthonormal under ``Beta(a, b)``, a row each, at `points`.

    The usual recurrence subtracts a constant from x, which would lose a small x. This one only
    multiplies by x, or by 1 - x for the mirrored polynomials if that is smaller.
    """
    side, x = points.argmin(axis=0), points.min(axis=0)
    diagonal, below = np.stack([_factors(a, b, size), _factors(b, a, size)], axis=-1)
    below[:, 1] *= -1  # Mirroring changes the sign of every other polynomial.
    values, partner = np.ones((size, len(x))), np.zeros(len(x))
    for n, (own, next_) in enumerate(zip(diagonal[:-1, side], below[:-1, side], strict=True)):
        partner = (values[n] - partner) / own
        values[n + 1] = (x * partner - own * values[n]) / next_
        partner *= next_
    return values


@lru_cache(256)
@log_domain
def gauss_rule(a: float, b: float, size: int) -> tuple[Floats, Floats]:
    """Nodes and weights that give the mean under ``Beta(a, b)`` of any degree below ``2 size``."""
    diagonal, below = _factors(a, b, size)
    squares = diagonal**2 + np.append(0, below[:-1] ** 2)
    x = eigvalsh_tridiagonal(squares, (diagonal * below)[:-1])
    nodes = np.array([x, 1 - x])
    # A weak prior puts a node far nearer to its end than that resolves, but the reciprocals of the
    # nodes have a known sum. A step of Newton's method then mends the last digits of them all.
    for own, distances in ((a, nodes[0]), (b, nodes[1, ::-1])):
        distances[0] = 1 / (size * (size - 1 + a + b) / own - (1 / distances[1:]).sum())
    values = orthonormal(a, b, size + 1, nodes)
    step = diagonal[-1] * below[-1] * values[-1] * values[-2] / (values[:-1] ** 2).sum(axis=0)
    nodes += [-step, step]
    nodes = np.where(nodes > nodes[::-1], 1 - nodes[::-1], nodes)
    return nodes, 1 / (orthonormal(a, b, size, nodes) ** 2).sum(axis=0)


@dataclass(eq=False)
class JacobiSeries(Distribution):
    """A ``Beta(a, b)`` density times a polynomial, which is found when first needed.

    It is the one that puts `masses` on the nodes of the Gauss rule of that size.
    """

    mean: float
    var: float
    a: float
    b: float
    masses: Callable[[], Floats]

    @cached_property
    def _series(self) -> Floats:
        size = len(masses := self.masses())
        nodes = gauss_rule(self.a, self.b, size)[0]
        return np.asarray(orthonormal(self.a, self.b, size, nodes) @ masses)

    def pdf(self, x: Floats) -> Floats:
        """The density."""
        return self._sum(self.a, self.b, self._series, x).clip(min=0)

    def cdf(self, x: Floats) -> Floats:
        """The distribution function: each term integrates to one of ``Beta(a + 1, b + 1)``."""
        a, b, n = self.a, self.b, np.arange(1, len(self._series))
        scale = np.sqrt(a * b / ((a + b) * (a + b + 1) * n * (n - 1 + a + b)))
        inside = betainc(a, b, x) - self._sum(a + 1, b + 1, self._series[1:] * scale, x)
        return np.where((x > 0) & (x < 1), inside.clip(0, 1), x)

    @staticmethod
    @log_domain
    def _sum(a: float, b: float, series: Floats, x: Floats) -> Floats:
        blocks = np.array_split(np.array([x, 1 - x]), 1 + len(x) // 1000, axis=1)
        polynomial = np.concatenate(
            [series @ orthonormal(a, b, len(series), part) for part in blocks]
        )
        return np.asarray(
            polynomial * np.exp(xlogy(a - 1, x) + xlog1py(b - 1, -x) - log_beta(a, b))
        )
