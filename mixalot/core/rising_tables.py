"""Tables of log rising factorials, which replace log-gammas when counts recur."""

import numpy as np

from mixalot.core.arrays import Floats, Ints
from mixalot.core.special import log_rising


def rising_table(alpha: Floats, most: Ints) -> tuple[Floats, Ints]:
    """Tabulate ``log_rising(alpha[v], n)`` for ``n <= most[v]``, as ``table[starts[v] + n]``.

    Words with the same `alpha` share one stretch of the table.
    """
    values, kind = np.unique(alpha, return_inverse=True)
    lengths = np.zeros(len(values), dtype=np.int64)
    np.maximum.at(lengths, kind, most + 1)
    starts = np.cumsum(lengths) - lengths
    steps = np.arange(lengths.sum()) - np.repeat(starts, lengths)
    bases = values if len(values) == 1 else np.repeat(values, lengths)
    return log_rising(bases, steps), starts[kind]
