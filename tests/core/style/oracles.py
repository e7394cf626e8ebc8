"""Densities from a covariance matrix written out in full."""

import numpy as np
from scipy.stats import multivariate_t


def written_out(y, covariance, offset):
    """The squares of the columns of `y` and the log determinant, with an offset that rows share.

    An `offset` of None could be anything, so only the rows' differences from the first are scored.
    """
    if offset is None:
        differences = np.eye(len(y))[1:] - np.eye(len(y))[0]
        y, covariance = differences @ y, differences @ covariance @ differences.T
    else:
        covariance = covariance + offset
    return (y * np.linalg.solve(covariance, y)).sum(), np.linalg.slogdet(covariance)[1]


def log_student(y, covariance, offset, certainty, scale):
    """The log density of `y` when its columns' covariance is inverse Wishart, a column at a time.

    An `offset` is as in `written_out`.
    """
    if offset is None:
        differences = np.eye(len(y))[1:] - np.eye(len(y))[0]
        y, covariance = differences @ y, differences @ covariance @ differences.T
    shape, total = (covariance + (offset or 0)) * certainty / y.shape[1] * scale, 0
    for freedom, column in enumerate(y.T, certainty + 1):
        total += multivariate_t.logpdf(column, shape=shape / freedom, df=freedom)
        shape = shape + np.outer(column, column)
    return total
