"""Slow, plain versions of the sums, in the widest floats that the machine has."""

import itertools

import numpy as np
from scipy.special import gammaln

WIDE = np.longdouble


def log_total(logs, axis=None):
    peak = np.maximum(np.max(logs, axis=axis, keepdims=True), -1e300)
    return np.log(np.exp(logs - peak).sum(axis=axis)) + peak.squeeze(axis)


def urn_scorer(counts, alpha):
    """The log evidence of any pooling of the rows of `counts`, a token at a time."""

    def table(a, tokens):
        start = WIDE(a.numerator) / WIDE(a.denominator)
        # The large common part is kept out of the running sum, whose rounding would grow with it.
        steps = np.arange(tokens + 1)
        return steps * np.log(start) + np.append(0, np.log1p(steps[:-1] / start).cumsum())

    words = [table(a, n) for a, n in zip(alpha, counts.sum(axis=0), strict=True)]
    normaliser = table(sum(alpha), counts.sum())
    return lambda sums: (
        sum(word[sums[..., v]] for v, word in enumerate(words)) - normaliser[sums.sum(axis=-1)]
    )


def segments(scores, most):
    """Each number's log evidence and cut probabilities, given ``scores[i, j]`` for every run.

    A run that is not allowed scores minus infinity.
    """

    def sweep(matrix):
        rows = [np.where(np.arange(len(matrix)), -np.inf, 0)]
        for _ in range(most):
            rows.append(log_total(rows[-1][:, None] + matrix, axis=0))
        return np.array(rows)

    before, after = sweep(scores), sweep(scores[::-1, ::-1].T)[:, ::-1]
    ways = sweep(np.where(scores > -np.inf, 0.0, -np.inf))
    cuts = [
        np.exp(before[1:g] + after[g - 1 : 0 : -1] - before[g, -1]).sum(axis=0)[1:-1]
        for g in range(1, most + 1)
    ]
    return before[1:, -1] - ways[1:, -1], np.array(cuts)


def partitions(n):
    """Every partition of `n` items, as a row of labels."""
    rows = [[0]]
    for _ in range(n - 1):
        rows = [[*row, label] for row in rows for label in range(max(row) + 2)]
    return np.array(rows)


def groups(n, score, theta):
    """The log evidence, and the probabilities of each number of groups and of each pair."""
    labels = partitions(n)
    numbers = labels.max(axis=1) + 1
    subsets = np.array(list(itertools.product([0, 1], repeat=n)))
    weights = np.append(0, score(subsets[1:]))
    if theta is None:
        logs = -np.log(n * np.bincount(numbers)[numbers])
    else:
        weights[1:] += np.log(theta) + gammaln(subsets[1:].sum(axis=1))
        logs = -np.log(theta + np.arange(n)).sum()
    logs = logs + sum(weights[(labels == g) @ 2 ** np.arange(n)[::-1]] for g in range(n))
    chances = np.exp(logs - log_total(logs)).astype(float)
    together = np.tensordot(chances, labels[:, None] == labels[:, :, None], 1)
    return log_total(logs), np.bincount(numbers - 1, chances), together
