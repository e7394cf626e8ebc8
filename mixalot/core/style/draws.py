"""Counts drawn from the model: an author's rates moved by a term, and the units of a new work.

A term of variance v moves a word of rate p by a factor with mean one and variance v / p, which is
what the model's scale says of a small move. The factor is lognormal, so no rate falls below zero.
"""

import numpy as np

from mixalot.core.arrays import Floats, Ints, log_domain, running_totals
from mixalot.core.style.constants import LAWS
from mixalot.core.style.terms import Style

_CELLS_A_UNIT = 3  # Drift is drawn on an even grid, which is this much finer than uneven units.


@log_domain
def new_work(style: Style, author: Floats, sizes: Ints, rng: np.random.Generator) -> Ints:
    """Draw the counts of a work in consecutive units of `sizes` tokens.

    `author` holds one author's rates, or a row of rates for each unit. The work's own term and its
    drift run through all the units.
    """
    rates = moved(style, author, style.work, rng) * _drift(style, np.asarray(sizes), rng)
    return rng.multinomial(sizes, rates / rates.sum(axis=1, keepdims=True))


@log_domain
def moved(style: Style, rates: Floats, variances: Floats, rng: np.random.Generator) -> Floats:
    """Move `rates` by one term with these `variances`, and with the style's correlations."""
    spreads = np.log1p(variances / style.rates)
    z = style.whitened(rng.standard_normal(len(spreads)), 0.5)
    rates = rates * np.exp(np.sqrt(spreads) * z - spreads / 2)
    return np.asarray(rates / rates.sum(axis=-1, keepdims=True))


def _drift(style: Style, sizes: Ints, rng: np.random.Generator) -> Floats:
    """The mean factor of the drift in each unit.

    Fractional Gaussian noise is the one whose mean has a power of the length for its variance. The
    factors get its covariance, by embedding that of their logarithms in a circulant matrix.
    """
    cells, total = len(sizes) * (_CELLS_A_UNIT if np.ptp(sizes) > 1 else 1), sizes.sum() or 1
    correlations = np.diff(np.abs(np.arange(-1, cells + 2)) ** (2 - LAWS.fade), 2) / 2
    drift = style.drift_over(total / cells) / style.rates
    covariances = np.log1p(np.outer(correlations, drift))
    spectra = np.fft.hfft(covariances, axis=0)[: cells + 1].clip(min=0)
    noise = style.whitened(rng.standard_normal((2 * cells, len(style.rates))), 0.5)
    logs = np.fft.irfft(np.fft.rfft(noise, axis=0) * np.sqrt(spectra), axis=0)[:cells]
    factors = np.exp(logs - covariances[0] / 2)
    edges = running_totals(sizes) * (cells / total)
    cell = edges.astype(np.int64).clip(max=cells - 1)
    running = factors.cumsum(axis=0)[cell] - (cell + 1 - edges)[:, None] * factors[cell]
    # A unit of no tokens has no mean, and any rates will do for it.
    return np.asarray(np.diff(running, axis=0).clip(min=1e-12))
