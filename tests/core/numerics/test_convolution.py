from functools import reduce

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import gammaln

from mixalot.core.numerics.convolution import log_convolve, log_product

pytestmark = pytest.mark.usefixtures("strict_floats")


def term_by_term(x, y):
    product = np.full(len(x) + len(y) - 1, -np.inf)
    with np.errstate(under="ignore"):
        for i, value in enumerate(x):
            product[i : i + len(y)] = np.logaddexp(product[i : i + len(y)], value + y)
    return product


LOGS = st.lists(st.floats(-5000, 5000).map(round), min_size=1, max_size=30)


@given(LOGS, LOGS)
def test_any_shape_of_factor_matches_the_sum_term_by_term(x, y):
    x, y = np.array(x, dtype=float), np.array(y, dtype=float)
    assert log_convolve(x, y) == pytest.approx(term_by_term(x, y), abs=1e-10)


@given(st.lists(LOGS, min_size=1, max_size=8), st.sampled_from([1, 20, 1000]))
def test_many_factors_match_the_sum_term_by_term(factors, divisor):
    factors = [np.array(factor) / divisor for factor in factors]
    found = log_product(np.concatenate(factors), np.array(list(map(len, factors))))
    assert found == pytest.approx(reduce(term_by_term, factors), abs=1e-9)


@pytest.mark.parametrize("sizes", [(511, 700), (512, 512), (577, 639), (2500, 1300)])
@pytest.mark.parametrize("curvature", [0, 0.1, 1, -1])
def test_long_factors_keep_their_tails(sizes, curvature):
    x, y = (-curvature * (gammaln(np.arange(n) + 1) + gammaln(n - np.arange(n))) for n in sizes)
    x = x + 3 * np.arange(len(x))
    assert log_convolve(x, y) == pytest.approx(term_by_term(x, y), abs=1e-9)
