"""What is not known of the model's variances: their amounts, and the dependence of the words.

The logarithm of every amount has Student's prior with two degrees of freedom. Its heavy tails let
the data set any amount, down to none, and bound what a surprising one can prove.
"""

from typing import Any

import numpy as np

from mixalot.core.arrays import Floats, log_domain
from mixalot.core.style.constants import Calibration


def below(x: Any, centre: Any, log_spread: Any) -> Floats:
    """The prior probability that a log amount is below `x`."""
    t = (x - centre) / np.exp(log_spread)
    return np.asarray(0.5 + t / (2 * np.sqrt(2 + t * t)))


def log_masses(nodes: Floats, centre: Any, log_spread: Any) -> Floats:
    """The log prior of each of the rising `nodes`, which stands for the amounts nearest to it."""
    edges = below((nodes[1:] + nodes[:-1]) / 2, centre, log_spread)
    return np.asarray(np.log(np.diff(edges, prepend=0, append=1).clip(min=1e-300)))


@log_domain
def or_school(unrelated: Floats, school: Floats, known: Calibration, authors: int = 1) -> Floats:
    """The log likelihood of a new author: `unrelated`, or of the `school` of one of `authors`."""
    apart = (1 - known.school) ** authors
    return np.asarray(np.logaddexp(unrelated + np.log(apart), school + np.log(1 - apart)))


def tempering(sizes: Floats, signal: Floats, unsampled: Floats, log_dependence: float) -> Floats:
    r"""The power to which the likelihood is raised, because the axes are not quite independent.

    Sampling is independent, but the rest of two axes' variances, the fractions :math:`f`, have an
    unknown correlation of mean square :math:`\rho`. That multiplies the variance of a log factor
    with weights :math:`a` by :math:`1 + \rho \, (\sum a f)^2 / \sum a^2` and leaves its mean, so
    the factor is calibrated when divided by as much. The last axis holds classes of `sizes` axes.
    """
    shared = ((signal * unsampled) @ sizes) ** 2 / (signal**2 @ sizes)
    return np.asarray(1 / (1 + np.exp(log_dependence) * shared))


def log_likelihood(
    squares: Floats, log_det: Floats, freedom: Any, power: Any, least: Any, known: Calibration
) -> Floats:
    """A Gaussian log likelihood, raised to `power`, with the scale of its covariance integrated.

    The integral is Laplace's, less a term that all claims about the same texts share. The scale
    is at `least` that at which only sampling would be left.
    """
    scale = np.maximum(squares / freedom, least)
    log_scale = np.log(scale)
    fit = -power / 2 * (log_det + squares / scale + freedom * log_scale)
    return np.asarray(fit + log_scale_prior(log_scale, power * freedom, known))


def log_scale_prior(log_scale: Floats, freedom: Any, known: Calibration) -> Floats:
    """The log prior of a `log_scale` that is measured with so much `freedom`, less a constant."""
    return np.asarray(-1.5 * np.log1p(log_scale**2 / (2 * doubt(known.scale_spread, freedom))))


def doubt(log_spread: float, freedom: Any) -> Floats:
    """The squared spread of a log variance, as it is measured with so much `freedom`."""
    return np.asarray(np.exp(2 * log_spread) + 2 / freedom)


def own_scales(mean_squares: Floats, freedom: Any, known: Calibration) -> Floats:
    """Estimate how much more each text varies than the others, from its `mean_squares`."""
    logs = np.log(mean_squares + 1 / freedom)  # A text can lie exactly on the centre.
    trust = np.exp(2 * known.text_spread) / doubt(known.text_spread, freedom)
    return np.asarray(np.exp(trust * (logs - logs.mean())))
