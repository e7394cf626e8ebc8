r"""The evidence for a mixture of two independence models on a two-way table.

Expanding the likelihood sends :math:`x_{ij}` of the :math:`U_{ij}` observations of each cell to
the first class. Under uniform priors a term then depends on :math:`x` through its row sums
:math:`a_i`, column sums :math:`b_j` and total :math:`m`. A row's factor involves that row alone,
so it is folded into the row's polynomial, and the column sums are all that a product must keep:

.. math::

    P(t) = \prod_i \sum_{x_i} \frac{\prod_j \binom{U_{ij}}{x_{ij}} t_j^{x_{ij}}}
        {(R_i + 1) \binom{R_i}{a_i}}, \qquad
    S_m = \sum_{|b| = m} \frac{[t^b] P}{\prod_j \binom{C_j}{b_j}}

Here :math:`R_i` and :math:`C_j` are the margins. What is left to weigh depends on :math:`m` alone.
"""

import math
from collections.abc import Callable
from functools import reduce
from typing import Any

import numpy as np
from flint import fmpz_poly
from gmpy2 import fac, mpq
from numpy.typing import NDArray
from scipy.special import gammaln, roots_legendre

from mixalot.core.arrays import Floats, Ints, log_domain
from mixalot.core.limits import check_exact_size, check_limit, check_memory
from mixalot.core.numerics.integers import log_ratio, product

MAX_CLASS_PRODUCTS = 500_000_000_000
MAX_EXACT_CLASS_BITS = 2_000_000_000

# The terms that matter are above 2**-N or so. Past this N they could underflow, and the integers
# take over.
_FLOAT_OBSERVATIONS = 900
_REMEDY = "Merge some rows or columns, or use fewer observations."


@log_domain
def log_terms(table: Ints) -> Floats:
    """Compute the log evidence that comes from each number of observations in the first class."""
    n = int(table.sum())
    cells = _arranged(table)
    check_memory(4 * _states(cells), "the sum over the classes' margins", _REMEDY)
    if n > _FLOAT_OBSERVATIONS:
        check_limit(_bits(cells), MAX_EXACT_CLASS_BITS, "bits of polynomial (estimated)", _REMEDY)
        return np.array([log_ratio(z.numerator, z.denominator) for z in _exact_terms(table)])
    check_limit(_multiplications(cells), MAX_CLASS_PRODUCTS, "multiplications", _REMEDY)
    weights = [1 / _binomials(total).astype(float) for total in cells.sum(axis=0)]
    sums = _sum_by_total(reduce(_times_row, cells, np.ones((1,) * cells.shape[1])), weights)
    top, bottom = _factorials(cells, table.shape, lambda x: gammaln(x + 1.0))
    return np.asarray(np.log(sums) + sum(top) - sum(bottom))


def exact_two_class_evidence(table: Ints) -> mpq:
    """Compute the evidence as a rational."""
    check_exact_size(_bits(_arranged(table)), MAX_EXACT_CLASS_BITS)
    return sum(_exact_terms(table))


def _exact_terms(table: Ints) -> NDArray[Any]:
    cells = _arranged(table)
    shape = cells.sum(axis=0) + 1
    polynomials, denominator = [], 1
    for row in cells:
        weights, common = _inverse_binomials(row.sum())
        sent = np.indices(row + 1).reshape(len(row), -1)
        ways = reduce(np.multiply.outer, map(_binomials, row)).ravel()
        # Kronecker's substitution: one variable, whose power is the position in the state.
        powers = np.asarray(np.ravel_multi_index(tuple(sent), shape))
        coefficients = np.zeros(powers[-1] + 1, dtype=object)
        coefficients[powers] = ways * weights[sent.sum(axis=0)]
        polynomials.append(fmpz_poly(coefficients.tolist()))
        denominator *= common * (int(row.sum()) + 1)
    state = np.fromiter(product(polynomials).coeffs(), dtype=object).reshape(shape)
    column_weights, commons = zip(*map(_inverse_binomials, shape - 1), strict=True)
    sums = _sum_by_total(state, column_weights)
    denominator *= math.prod(commons)
    top, bottom = _factorials(cells, table.shape, np.frompyfunc(fac, 1, 1))
    ratio = np.frompyfunc(lambda s, above, below: mpq(int(s) * above, denominator * below), 3, 1)
    return np.asarray(ratio(sums, product(top), product(bottom)))


def _times_row(state: Floats, row: Ints) -> Floats:
    r"""Multiply the polynomial `state` by that of `row`, with positive terms only.

    The row's polynomial is :math:`\int_0^1 \prod_j (u t_j + 1 - u)^{U_j} du`. Gauss's rule gives
    that exactly, and at each node the product separates into one matrix product an axis.
    """
    nodes, weights = roots_legendre(row.sum() // 2 + 1)
    u, v = (1 + nodes[:, None]) / 2, (1 - nodes[:, None]) / 2
    bands = []
    for count, size in zip(row, state.shape, strict=True):
        x = np.arange(count + 1)
        padded = np.zeros((len(nodes), count + 2 * size - 1))
        padded[:, size - 1 : size + count] = _binomials(count).astype(float) * u**x * v ** x[::-1]
        bands.append(np.lib.stride_tricks.sliding_window_view(padded, count + size, 1)[:, ::-1])
    total = np.zeros(np.prod(row + state.shape))
    for node, weight in enumerate(weights):
        term = state * (weight / 2)
        for band in bands:  # Each product takes the first axis and puts it last.
            term = term.reshape(band.shape[1], -1).T @ np.ascontiguousarray(band[node])
        total += term.ravel()
    return total.reshape(row + state.shape)


def _sum_by_total(state: NDArray[Any], weights: Any) -> NDArray[Any]:
    """Weigh each axis of `state`, and add up the cells whose positions have the same total."""
    sums = state.reshape(1, -1)
    for axis_weights in weights:
        split = sums.reshape(len(sums), len(axis_weights), -1)
        sums = np.zeros((len(split) + len(axis_weights) - 1, split.shape[2]), dtype=state.dtype)
        for b, weight in enumerate(axis_weights):
            sums[b : b + len(split)] += split[:, b] * weight
    return sums[:, 0]


def _factorials(
    cells: Ints, shape: tuple[int, ...], factorial: Callable[[Any], Any]
) -> tuple[list[Any], list[Any]]:
    """List the factorials above and below the line that turn each :math:`S_m` into evidence."""
    n = int(cells.sum())
    m = np.arange(n + 1)
    free = [size - 1 for size in shape]
    top = [*(cells.sum(axis=1) + 1), *cells.sum(axis=0), *free, *free, m, n - m]
    bottom = [n + 1, *(members + size for members in (m, n - m) for size in free)]
    return list(map(factorial, top)), list(map(factorial, bottom))


def _binomials(n: int) -> NDArray[Any]:
    return np.array([math.comb(n, x) for x in range(n + 1)], dtype=object)


def _inverse_binomials(n: int) -> tuple[NDArray[Any], int]:
    """Write each ``1 / C(n, x)`` over their least common denominator."""
    binomials = _binomials(n)
    common = math.lcm(*binomials)
    return common // binomials, common


def _arranged(table: Ints) -> Ints:
    """Drop empty lines, turn the table to its smaller state, and put the longest rows first."""
    cells = table[table.any(axis=1)][:, table.any(axis=0)]
    cells = min(cells, cells.T, key=_states)
    return np.asarray(cells[np.argsort(-cells.sum(axis=1), kind="stable")])


def _states(cells: Ints) -> float:
    return float(min(math.prod((cells.sum(axis=0) + 1).tolist()), 10**30))


def _multiplications(cells: Ints) -> float:
    after = cells.cumsum(axis=0) + 1.0
    nodes = cells.sum(axis=1) // 2 + 1
    # Passing over the state once costs about as much as 30 multiplications a cell.
    return float(nodes @ (after.prod(axis=1) * (after - cells + 30).sum(axis=1)))


def _bits(cells: Ints) -> float:
    # The denominators have about log2(e) bits an observation; each integer has its overhead. Each
    # size of the first class then takes a few products of factorials.
    n = float(cells.sum())
    return max(_states(cells) * (1.5 * n + 300), 6 * n**2 * math.log2(n))
