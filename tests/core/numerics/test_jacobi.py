import numpy as np
import pytest
from scipy.special import betaln, logsumexp

from mixalot.core.numerics.jacobi import gauss_rule


@pytest.mark.parametrize(("a", "b"), [(1, 1), (0.5, 3), (1, 0.002), (1e-30, 1e-30), (1e-12, 0.7)])
@pytest.mark.parametrize("size", [2, 16, 24, 64, 200])
def test_a_rule_gives_every_term_up_to_the_degree_that_a_fixed_pair_relies_on(a, b, size):
    nodes, weights = gauss_rule(a, b, size)
    degree = max(2 * size - 1, (size - 4) ** 2 // 16)
    powers = np.column_stack([np.arange(degree + 1), np.arange(degree + 1)[::-1]])
    found = logsumexp(powers @ np.log(nodes) + np.log(weights), axis=1)
    assert found == pytest.approx(betaln(*(powers + np.array([a, b])).T) - betaln(a, b), abs=2e-11)
