"""Empirical Bayes across words: variances, means and correlations from few observations."""

import numpy as np

from mixalot.core.arrays import Floats
from mixalot.core.numerics.special import normalised

# Each word's variance is a first guess times one of these factors.
_LOG_FACTORS = np.arange(-12, 12.1, 0.75)
_FACTORS = np.exp(_LOG_FACTORS)
# Where the words' log factors may centre. The prior is Student's t: a few works leave the centre
# near the guess, where they would otherwise lose every contrast, and many can move it anywhere.
_CENTRES = np.arange(-9, 9.1, 0.25)
_CENTRE_SCALE, _CENTRE_DOF = 0.5, 10

# The mean squared correlation between two function words, and the observations it is worth.
_USUAL_SQUARED_CORRELATION = 0.02
_USUAL_WORTH = 10
# A sample correlation harms a contrast that rests on a few words, so it is shrunk beyond the
# amount that is best for the matrix as a whole.
_CAUTION = 3.0


def pooled_posterior(log_likelihoods: Floats, spread: float) -> Floats:
    """Weigh each word's factors, under a log-normal prior whose centre all the words estimate."""
    likelihoods = normalised(log_likelihoods)
    priors = normalised(-0.5 * ((_LOG_FACTORS[:, None] - _CENTRES) / spread) ** 2, axis=0)
    support = np.log(likelihoods @ priors).sum(axis=0)
    support -= (_CENTRE_DOF + 1) / 2 * np.log1p((_CENTRES / _CENTRE_SCALE) ** 2 / _CENTRE_DOF)
    weights: Floats = likelihoods * (priors @ normalised(support))
    return np.asarray(weights / weights.sum(axis=1, keepdims=True))


def excess_variances(
    observed: Floats, known: float, dof: Floats, guess: Floats, spread: float
) -> Floats:
    r"""Estimate each word's :math:`c` from a variance :math:`(known + c) \chi^2_{dof} / dof`.

    Examples
    --------
    >>> found = excess_variances(np.array([2.0, 9.0]), 1.0, np.array([30, 30]), np.ones(2), 1.0)
    >>> found.round(1)  # Posterior means, near the plain estimates of 1 and 8.
    array([1.1, 8.3])
    """
    excess = guess[:, None] * _FACTORS
    total = known + excess
    log_likelihoods = -0.5 * dof[:, None] * (np.log(total) + observed[:, None] / total)
    return np.asarray((pooled_posterior(log_likelihoods, spread) * excess).sum(axis=1))


def shrunk_means(means: Floats, errors: Floats, guess: Floats, spread: float) -> Floats:
    """Draw each column of `means`, whose variances are `errors`, towards a common value.

    The true values of a column scatter with a variance of its own, about `guess`. Integrating it
    out leaves a large contrast almost whole and removes most of a small one.
    """
    scatter = guess[:, None] * _FACTORS
    precisions = 1 / (errors[:, :, None] + scatter)
    total = precisions.sum(axis=0)
    centre = (precisions * means[:, :, None]).sum(axis=0) / total
    gaps = means[:, :, None] - centre
    deviance = (gaps**2 * precisions - np.log(precisions)).sum(axis=0) + np.log(total)
    weights = pooled_posterior(-0.5 * deviance, spread)
    return np.asarray(((centre + gaps * scatter * precisions) * weights).sum(axis=2))


def whitened_axes(contrasts: Floats, residuals: Floats, dof: float) -> Floats:
    """Find the axes that best show `contrasts` through noise like `residuals`, a row each.

    The columns of both are in units of their own standard deviation. The correlation between
    columns is shrunk towards none, and under it the axes are uncorrelated with variance one.
    """
    rows, words = residuals.shape
    gram = residuals @ residuals.T if rows < words else residuals.T @ residuals
    squares = (residuals**2).sum(axis=0)
    ridge = _CAUTION / _squared_correlation(gram, squares, dof)
    gram[np.diag_indices_from(gram)] += ridge
    # An orthonormal basis has full rank even if two hands are alike.
    basis = np.linalg.qr(contrasts.T)[0]
    if rows < words:  # Woodbury's identity.
        solved = (basis - residuals.T @ np.linalg.solve(gram, residuals @ basis)) / ridge
    else:
        solved = np.linalg.solve(gram, basis)
    solved *= ridge + squares.mean()
    return np.asarray(np.linalg.solve(np.linalg.cholesky(basis.T @ solved), solved.T))


def _squared_correlation(gram: Floats, squares: Floats, dof: float) -> float:
    """Estimate the mean squared correlation between columns, less what chance gives."""
    diagonal = (squares**2).sum()
    pairs = squares.sum() ** 2 - diagonal
    if dof <= 1 or pairs <= 0:
        return _USUAL_SQUARED_CORRELATION
    found = (((gram**2).sum() - diagonal) / pairs * dof - 1) / (dof - 1)
    trust = dof**2 / (dof**2 + _USUAL_WORTH**2)
    return float(trust * max(found, 0) + (1 - trust) * _USUAL_SQUARED_CORRELATION)
