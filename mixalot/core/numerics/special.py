"""Special functions in floats, accurate where a difference of log-gammas is not."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import gammaln

from mixalot.core.arrays import Floats, Ints, log_domain, powers_within

# From here on the five terms below give Stirling's remainder to 1e-17.
_STIRLING_FROM = 20.0
_ONE_TERM_FROM = 1e4  # From here on the first term gives it to 1e-14.


def _stirling_remainder(x: Floats) -> Floats:
    inverse = 1 / x
    r = inverse * inverse
    series = r * (1 / 1188)
    for coefficient in (-1 / 1680, 1 / 1260, -1 / 360):  # In place: this is a hot loop.
        series += coefficient
        series *= r
    return (series + 1 / 12) * inverse


@log_domain
def log_rising(a: ArrayLike, n: ArrayLike) -> Floats:
    r"""Compute :math:`\log (a)_n = \log\Gamma(a + n) - \log\Gamma(a)`, broadcast, for ``a > 0``.

    For large `a` the two log-gammas cancel, so their Stirling series are subtracted term by term.

    Examples
    --------
    >>> float(np.exp(log_rising(3, 2)).round(9))  # 3 * 4
    12.0
    """
    base, steps = np.asarray(a, dtype=float), np.asarray(n, dtype=float)
    small = base < _STIRLING_FROM
    if small.all():
        return np.asarray(gammaln(base + steps) - gammaln(base))
    large = np.maximum(base, _STIRLING_FROM)
    top = large + steps
    series = (top - 0.5) * np.log1p(steps / large) + steps * (np.log(large) - 1)
    series += _stirling_remainder(top) - _stirling_remainder(large)
    if not small.any():
        return np.asarray(series)
    return np.asarray(np.where(small, gammaln(base + steps) - gammaln(base), series))


@log_domain
def log_rising_over_power(a: ArrayLike, n: ArrayLike) -> Floats:
    """Compute ``log_rising(a, n) - n log(a)``, whose two terms cancel when `a` is large."""
    base, steps = np.asarray(a, dtype=float), np.asarray(n, dtype=float)
    top = base + steps
    series = (top - 0.5) * np.log1p(steps / base) - steps + (1 / top - 1 / base) / 12
    plain = log_rising(base, steps) - steps * np.log(base)
    return np.asarray(np.where(base < _ONE_TERM_FROM, plain, series))


def rising_table(
    alpha: Floats, most: Ints, rising: Callable[[ArrayLike, ArrayLike], Floats] = log_rising
) -> tuple[Floats, Ints]:
    """Tabulate ``rising(alpha[v], n)`` for ``n <= most[v]``, as ``table[starts[v] + n]``.

    Words with the same `alpha` share one stretch of the table.
    """
    values, kind = np.unique(alpha, return_inverse=True)
    lengths = np.zeros(len(values), dtype=np.int64)
    np.maximum.at(lengths, kind, most + 1)
    bases = values if len(values) == 1 else np.repeat(values, lengths)
    return rising(bases, powers_within(lengths)), (lengths.cumsum() - lengths)[kind]


@log_domain
def log_beta(a: ArrayLike, b: ArrayLike) -> Floats:
    """Compute ``log B(a, b)``, to a rounding error of the result rather than of its log-gammas."""

    def remainder(x: Floats) -> Floats:
        plain = gammaln(x) - (x - 0.5) * np.log(x) + x - np.log(2 * np.pi) / 2
        series = _stirling_remainder(np.maximum(x, _STIRLING_FROM))
        return np.asarray(np.where(x < _STIRLING_FROM, plain, series))

    p, q = np.asarray(a, dtype=float), np.asarray(b, dtype=float)
    entropy = p * np.log1p(q / p) + q * np.log1p(p / q)
    width = np.log(2 * np.pi * (1 / p + 1 / q)) / 2
    return np.asarray(width - entropy + remainder(p) + remainder(q) - remainder(p + q))


@log_domain
def log_sum_exp(terms: Floats, axis: int = -1) -> Floats:
    """Compute ``log(sum(exp(terms)))`` along `axis`, without SciPy's 100 µs of overhead a call."""
    peak = terms.max(axis=axis, keepdims=True)
    peak[np.isneginf(peak)] = 0.0
    return np.asarray(np.log(np.exp(terms - peak).sum(axis=axis)) + peak.squeeze(axis))


@log_domain
def normalised(log_weights: Floats) -> Floats:
    """Turn log weights into probabilities that sum to one along the last axis."""
    weights: Floats = np.exp(log_weights - log_weights.max(axis=-1, keepdims=True))
    return np.asarray(weights / weights.sum(axis=-1, keepdims=True))
