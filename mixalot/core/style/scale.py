r"""The scale on which a word's count is roughly normal, and has one mean at every length.

With :math:`m` the mean of :math:`\sqrt{x}` under a negative binomial and :math:`m'` its slope in
the log rate, :math:`y = \sqrt{p} \, (\sqrt{x} - m) / m'`. Sampling :math:`n` tokens gives :math:`y`
a variance near :math:`(1 - p) / n`, and a small relative change :math:`\delta` in the rate moves
it by :math:`\sqrt{p} \, \delta`.
"""

from functools import cache

import numpy as np
from scipy.special import ndtri

from mixalot.core.arrays import Floats, log_domain
from mixalot.core.style.constants import LAWS

# The table's rows are log means and its columns log squared coefficients of variation. Past its
# ends, m and m' are powers of the mean to within a part in a thousand.
_MEANS, _SPREADS, _STEP = (-10.0, 10.0), (-8.0, 4.0), 0.125
# A burst tells of a subject, not of a hand, so a count is softened towards this many standard
# deviations. A normal variable all but never gets so far.
_BURST = 3.0
_LEAST_DEVIATION = 0.7  # Of a root, so that a lone token of a rare word is never a burst.
_CELLS_AT_ONCE = 2**14
# The mean slope of the softening over a normal gap, by the ratio of its variance to the limit's.
_RATIOS, _NORMALS = np.linspace(0, 2, 33) ** 2, ndtri((np.arange(400) + 0.5) / 400)
_SLOPES = ((1 + np.outer(_RATIOS, _NORMALS**2) ** 2) ** -1.25).mean(axis=1)


@cache
@log_domain
def _table() -> tuple[Floats, Floats]:
    r"""Tabulate :math:`m` and :math:`m'` over :math:`\mu / \sqrt{1 + \mu}`, their shape in mean.

    They follow from the generating function, as :math:`\sqrt{x}` is the integral of
    :math:`(1 - e^{-tx}) \, t^{-3/2} / \sqrt{4 \pi}`. The trapezoid rule in log t converges fast.
    """
    mean, spread = (np.exp(np.arange(a, b + 2 * _STEP, _STEP)) for a, b in (_MEANS, _SPREADS))
    t = np.exp(np.arange(-34.0, 24.0))
    weights = (4 * np.pi * t) ** -0.5
    pull = mean[:, None, None] * -np.expm1(-t)
    log_base = np.log1p(pull * spread[:, None])
    absent = np.exp(-log_base / spread[:, None])
    shape = (mean / np.sqrt(1 + mean))[:, None]
    return (1 - absent) @ weights / shape, (pull * absent / np.exp(log_base)) @ weights / shape


def root_moments(means: Floats, spreads: Floats) -> tuple[Floats, Floats]:
    """Give the mean root of negative binomial counts, and its slope in the log of their `means`.

    The rates behind the counts have the squared coefficients of variation `spreads`.
    """
    roots, slopes = _table()
    row = (np.log(means).clip(*_MEANS) - _MEANS[0]) / _STEP
    column = (np.log(spreads).clip(*_SPREADS) - _SPREADS[0]) / _STEP
    i, j = row.astype(np.intp), column.astype(np.intp)
    down, across, width = row - i, column - j, roots.shape[1]
    corner, shape = i * width + j, means / np.sqrt(1 + means)

    def read(table: Floats) -> Floats:
        a, b, c, d = (table.take(corner + step) for step in (0, 1, width, width + 1))
        top = a + across * (b - a)
        return np.asarray(shape * (top + down * (c + across * (d - c) - top)))

    return read(roots), read(slopes)


@log_domain
def scaled(counts: Floats, rates: Floats, spreads: Floats) -> Floats:
    """Put each row of `counts` on the scale centred at `rates`, which vary by `spreads`."""
    found = np.empty(counts.shape)
    usual = np.exp(LAWS.author_level) * rates ** (LAWS.author_growth - 1)
    step = 1 + _CELLS_AT_ONCE // len(rates)
    for start in range(0, len(counts), step):
        rows = counts[start : start + step]
        means = rows.sum(axis=1, keepdims=True) * rates
        root, slope = root_moments(means, spreads)
        gaps = np.sqrt(rows) - root
        variances = means - root**2
        # The limit is that of a usual word of this rate, or a bursty word would excuse itself.
        reach = _BURST**-2 / np.maximum((1 + means * usual) / 4, _LEAST_DEVIATION**2)
        # Softening the bursts flattens the slope too.
        slope *= np.interp(variances * reach, _RATIOS, _SLOPES)
        softened = gaps / np.sqrt(np.sqrt(1 + (gaps * gaps * reach) ** 2))
        found[start : start + step] = softened / slope
    found *= np.sqrt(rates)
    return found
