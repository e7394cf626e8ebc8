"""Array types, and the floating-point state that the sums rely on."""

import functools
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
lazy from scipy.sparse import csr_array

type Floats = NDArray[np.float64]
type Ints = NDArray[np.int64]
type Bools = NDArray[np.bool_]
type Matrix = Ints | csr_array[np.int64]  # Counts, dense or sparse.
type Rows = NDArray[Any]  # Counts or vectors, a row for each unit.
# Passes the steps of a long loop through, so that the caller can show its progress.
type Track = Callable[[Sequence[Any]], Iterable[Any]]


def log_domain[**P, R](function: Callable[P, R]) -> Callable[P, R]:
    """Let `function` underflow to zero and take ``log(0)``, whatever ``np.seterr`` says.

    Both are routine in sums of probabilities. Overflow and invalid operations are not, and still
    report.
    """

    @functools.wraps(function)
    def wrapper(*args: P.args, **kwargs: P.kwargs) -> R:
        with np.errstate(under="ignore", divide="ignore"):
            return function(*args, **kwargs)

    return wrapper


def running_totals(values: NDArray[Any]) -> Any:
    """Sum along the first axis up to each position, from 0 to its length."""
    return np.cumulative_sum(values, axis=0, include_initial=True)


def powers_within(lengths: Ints) -> Ints:
    """The power of each coefficient, for polynomials of these `lengths` laid end to end."""
    return np.asarray(np.arange(lengths.sum()) - np.repeat(lengths.cumsum() - lengths, lengths))
