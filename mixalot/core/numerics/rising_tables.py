"""Tables of log rising factorials, which replace log-gammas when counts recur."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from mixalot.core.arrays import Floats, Ints, log_domain
from mixalot.core.numerics.convolution import powers_within
from mixalot.core.numerics.special import log_rising

# From here on the first term of Stirling's remainder gives it to 1e-14.
_ONE_TERM_FROM = 1e4


@log_domain
def log_rising_over_power(a: ArrayLike, n: ArrayLike) -> Floats:
    """Compute ``log_rising(a, n) - n log(a)``, whose two terms cancel when `a` is large."""
    base, steps = np.asarray(a, dtype=float), np.asarray(n, dtype=float)
    top = base + steps
    series = (top - 0.5) * np.log1p(steps / base) - steps + (1 / top - 1 / base) / 12
    plain = log_rising(base, steps) - steps * np.log(base)
    return np.asarray(np.where(base < _ONE_TERM_FROM, plain, series))


def rising_table(
    alpha: Floats, most: Ints, rising: Callable[[ArrayLike, ArrayLike], Floats] = log_rising
) -> tuple[Floats, Ints]:
    """Tabulate ``rising(alpha[v], n)`` for ``n <= most[v]``, as ``table[starts[v] + n]``.

    Words with the same `alpha` share one stretch of the table.
    """
    values, kind = np.unique(alpha, return_inverse=True)
    lengths = np.zeros(len(values), dtype=np.int64)
    np.maximum.at(lengths, kind, most + 1)
    bases = values if len(values) == 1 else np.repeat(values, lengths)
    return rising(bases, powers_within(lengths)), (lengths.cumsum() - lengths)[kind]
