"""Gaussian densities from a covariance matrix written out in full."""

import numpy as np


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
