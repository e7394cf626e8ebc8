"""Products of polynomials with positive coefficients, held as logs.

The coefficients span thousands of orders of magnitude and the smallest can decide a posterior,
so each one is computed to full relative precision. That rules out the FFT.
"""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from mixalot.core.arrays import Floats, Ints, log_domain, powers_within
from mixalot.core.numerics.integers import smallest_first
from mixalot.core.numerics.special import log_sum_exp

# A run of coefficients is computed in one piece if it lies within _DEPTH nats of its largest term.
# Factors _MARGIN further down are dropped, so that no product of two is subnormal, which is slow.
_DEPTH = 300.0
_MARGIN = 50.0
_BLOCK = 64


@log_domain
def log_product(logs: Floats, lengths: Ints) -> Floats:
    """Multiply polynomials laid end to end: as plain floats while they fit, and then as logs."""
    ends = lengths.cumsum()
    starts = ends - lengths
    slope = (logs[ends - 1] - logs[starts]).sum() / max(len(logs) - len(lengths), 1)
    logs = logs - slope * powers_within(lengths)
    peaks = np.maximum.reduceat(logs, starts)
    logs -= peaks.repeat(lengths)
    spans = np.log(lengths) - np.minimum.reduceat(logs, starts)
    values, factors, run, room = np.exp(logs), [], np.ones(1), 2 * _DEPTH
    for start, end, span in zip(starts.tolist(), ends.tolist(), spans.tolist(), strict=True):
        if span > room:
            if span > _DEPTH:
                factors.append(logs[start:end])
                continue
            factors.append(np.log(run))
            run, room = np.ones(1), 2 * _DEPTH
        run, room = np.convolve(run, values[start:end]), room - span
    product = smallest_first(log_convolve, [*factors, np.log(run)], len)
    return np.asarray(product + (slope * np.arange(len(product)) + peaks.sum()))


@log_domain
def log_convolve(x: Floats, y: Floats) -> Floats:
    """Compute ``log(convolve(exp(x), exp(y)))`` for finite `x` and `y` of any range.

    Tilting both factors by ``exp(-slope * position)`` tilts their product the same way. So a run
    of the product is levelled by the slope between its ends and, if it then fits the range of a
    float, summed directly. A run that does not fit is halved.
    """
    product = np.empty(len(x) + len(y) - 1)
    product[0], product[-1] = x[0] + y[0], x[-1] + y[-1]
    positions = np.arange(len(product), dtype=float)
    runs = [(0, len(product) - 1)]
    while runs:
        first, last = runs.pop()
        if last - first < 2:
            continue
        tilt = positions * ((product[last] - product[first]) / (last - first))
        level_x, level_y = x - tilt[: len(x)], y - tilt[: len(y)]
        peak_x, peak_y = level_x.max(), level_y.max()
        if product[first] - tilt[first] > peak_x + peak_y - _DEPTH:
            start_x, kept_x = _significant(level_x - peak_x)
            start_y, kept_y = _significant(level_y - peak_y)
            start = start_x + start_y
            run = np.log(_convolve(kept_x, kept_y)[first + 1 - start : last - start])
            # The run can dip between its ends, where a small prior makes a factor U-shaped.
            if run.min() > -_DEPTH:
                product[first + 1 : last] = run + (peak_x + peak_y) + tilt[first + 1 : last]
                continue
        middle = (first + last) // 2
        low, high = max(0, middle - len(y) + 1), min(len(x), middle + 1)
        product[middle] = log_sum_exp(x[low:high] + y[middle - high + 1 : middle - low + 1][::-1])
        runs += [(first, middle), (middle, last)]
    return product


def _significant(logs: Floats) -> tuple[int, Floats]:
    """Trim the negligible ends of `logs`, and give the first position kept and the values."""
    kept = (logs > -_DEPTH - _MARGIN).nonzero()[0]
    return int(kept[0]), np.exp(logs[kept[0] : kept[-1] + 1])


def _convolve(x: Floats, y: Floats) -> Floats:
    """Convolve directly; long factors go through matrix products, which are far faster."""
    if min(len(x), len(y)) < 8 * _BLOCK:
        return np.convolve(x, y)
    if len(x) < len(y):
        x, y = y, x
    rows = np.concatenate([x, np.zeros(-len(x) % _BLOCK)]).reshape(-1, _BLOCK)
    padded = np.concatenate([np.zeros(_BLOCK - 1), y, np.zeros(2 * _BLOCK)])
    windows = sliding_window_view(padded, _BLOCK)
    shifts = len(y) // _BLOCK + 2
    product = np.zeros((len(rows) + shifts, _BLOCK))
    for shift in range(shifts):
        toeplitz = windows[shift * _BLOCK : (shift + 1) * _BLOCK][::-1].copy()
        product[shift : shift + len(rows)] += rows @ toeplitz
    return product.ravel()[: len(x) + len(y) - 1]
