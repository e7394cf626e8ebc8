"""How closely an author's texts keep to the author's rates."""

import numpy as np
from scipy.special import digamma
lazy from scipy.optimize import brentq

from mixalot.core.arrays import Floats, Ints, log_domain

# What a fit returns when the texts scatter no more than independent draws: fixed rates, in effect.
NO_SCATTER = 1e15
_LOWEST = 1e-3


@log_domain
def fit_concentration(counts: Ints, rates: Floats) -> float:
    r"""Maximise over :math:`c` the likelihood of texts whose rates are Dirichlet(:math:`c p`).

    The root of the score is found, rather than the flat top of the likelihood, to get every digit:

    .. math:: \sum_{iv} p_v [\psi(c p_v + U_{iv}) - \psi(c p_v)] = \sum_i [\psi(c + N_i) - \psi(c)]
    """
    tokens = counts.sum(axis=1)
    # Most cells repeat another text's count of the same word.
    ranked = np.sort(counts.T)
    starts = np.flatnonzero(np.diff(ranked, prepend=-1))
    repeats, n = np.diff(starts, append=ranked.size), ranked.ravel()[starts]
    p, repeats, n = rates[starts[n > 0] // len(counts)], repeats[n > 0], n[n > 0]

    def score(log_c: float) -> float:
        c = np.exp(log_c)
        by_word = (repeats * p) @ (digamma(c * p + n) - digamma(c * p))
        return float(c * (by_word - (digamma(c + tokens) - digamma(c)).sum()))

    # Here the longest text has a variance 0.1% above that of independent draws.
    low, high = np.log(_LOWEST), np.log(1e3 * tokens.max())
    if tokens.max() < 2 or score(high) >= 0:
        return NO_SCATTER
    if score(low) <= 0:
        return _LOWEST
    return float(np.exp(brentq(score, low, high, xtol=1e-10)))
