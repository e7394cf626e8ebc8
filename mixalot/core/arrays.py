"""Array types, and the floating-point state that the sums rely on."""

import functools
from collections.abc import Callable, Iterable, Sequence
from typing import Any, ParamSpec, TypeVar

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Bools = NDArray[np.bool_]
Rows = NDArray[Any]  # Counts or vectors, a row for each unit.
# Passes the steps of a long loop through, so that the caller can show its progress.
Track = Callable[[Sequence[Any]], Iterable[Any]]

P = ParamSpec("P")
R = TypeVar("R")


def log_domain(function: Callable[P, R]) -> Callable[P, R]:
    """Let `function` underflow to zero and take ``log(0)``, whatever ``np.seterr`` says.

    Both are routine in sums of probabilities. Overflow and invalid operations are not, and still
    report.
    """

    @functools.wraps(function)
    def wrapper(*args: P.args, **kwargs: P.kwargs) -> R:
        with np.errstate(under="ignore", divide="ignore"):
            return function(*args, **kwargs)

    return wrapper
