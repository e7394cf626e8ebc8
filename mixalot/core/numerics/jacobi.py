"""Polynomials orthonormal under a Beta distribution: Gauss rules, and densities as series."""

import numpy as np
from scipy.special import betainc, xlog1py, xlogy

from mixalot.core.arrays import Floats, log_domain
from mixalot.core.numerics.distributions import Distribution
from mixalot.core.numerics.special import log_beta


def _recurrence(a: float, b: float, size: int) -> tuple[Floats, Floats]:
    """The diagonal and off-diagonal of the Jacobi matrix of ``Beta(a, b)``.

    They come from its continued fraction, whose terms are positive, so a tiny `a` loses nothing.
    """
    n, total = np.arange(1, size), a + b
    odd = (n + a) * (n - 1 + total) / ((2 * n - 1 + total) * (2 * n + total))
    odd = np.concatenate([[a / total], odd])
    even = n * (n - 1 + b) / ((2 * n - 2 + total) * (2 * n - 1 + total))
    return odd + np.concatenate([[0], even]), np.sqrt(odd[:-1] * even)


def orthonormal(a: float, b: float, size: int, x: Floats) -> Floats:
    """The first `size` polynomials orthonormal under ``Beta(a, b)``, a row each, at `x`."""
    diagonal, off = _recurrence(a, b, size)
    values = np.ones((size, len(x)))
    for n in range(size - 1):
        previous = off[n - 1] * values[n - 1] if n else 0.0
        values[n + 1] = ((x - diagonal[n]) * values[n] - previous) / off[n]
    return values


def gauss_rule(a: float, b: float, size: int) -> tuple[Floats, Floats]:
    """Nodes and weights that give the mean under ``Beta(a, b)`` of any degree below ``2 size``."""
    from scipy.linalg import eigvalsh_tridiagonal

    nodes = eigvalsh_tridiagonal(*_recurrence(a, b, size)).astype(float).clip(1e-100, 1 - 1e-16)
    return nodes, 1 / (orthonormal(a, b, size, nodes) ** 2).sum(axis=0)


class JacobiSeries(Distribution):
    """A ``Beta(a, b)`` density times the polynomial that puts `masses` on its Gauss `nodes`."""

    def __init__(self, a: float, b: float, nodes: Floats, masses: Floats) -> None:
        self._a, self._b = a, b
        self._series = orthonormal(a, b, len(nodes), nodes) @ masses
        self.mean = float(masses @ nodes)
        self.var = float(masses @ (nodes - self.mean) ** 2)

    def pdf(self, x: Floats) -> Floats:
        """The density."""
        return self._sum(self._a, self._b, self._series, x).clip(min=0)

    def cdf(self, x: Floats) -> Floats:
        """The distribution function: each term integrates to one of ``Beta(a + 1, b + 1)``."""
        a, b = self._a, self._b
        n = np.arange(1, len(self._series))
        scale = np.sqrt(a * b / ((a + b) * (a + b + 1) * n * (n - 1 + a + b)))
        return np.clip(
            betainc(a, b, x) - self._sum(a + 1, b + 1, self._series[1:] * scale, x), 0, 1
        )

    @staticmethod
    @log_domain
    def _sum(a: float, b: float, series: Floats, x: Floats) -> Floats:
        blocks = np.array_split(x, 1 + len(x) // 1000)
        polynomial = np.concatenate(
            [series @ orthonormal(a, b, len(series), part) for part in blocks]
        )
        return np.asarray(
            polynomial * np.exp(xlogy(a - 1, x) + xlog1py(b - 1, -x) - log_beta(a, b))
        )
