import numpy as np
import pytest

from benchmarks.bench_numerics import run_case
from mixalot.core.urn.allocations import Allocations
from mixalot.core.urn.fixed_pair import FixedPair
from mixalot.core.urn.fixed_simplex import FixedSimplex
from mixalot.core.urn.source import Urn

pytestmark = pytest.mark.usefixtures("strict_floats")

A, B = Urn((30, 10, 20), 0), Urn((2, 30, 28), 0)


@pytest.mark.parametrize("counts", [[30_000, 50_000, 60_000], [75_000, 25_000, 50_000]])
def test_two_pairs_of_twins_on_a_long_text_agree_with_the_blend_of_two(counts):
    counts = np.array(counts)
    four = FixedSimplex([A, B, A, B], Urn((1, 2, 3, 5), 2), counts)
    two = FixedPair(A.parameters, B.parameters, np.array([2, 3.5]), counts[None])
    assert four.log_evidence == pytest.approx(two.log_evidence, rel=1e-12)
    # Twins divide their joint share as the prior does.
    first = two.share(0).mean
    expected = [first / 4, (1 - first) * 2 / 7, first * 3 / 4, (1 - first) * 5 / 7]
    assert four.means == pytest.approx(expected, abs=1e-9)


@pytest.mark.parametrize("balls", [(10**8, 1, 1), (1, 10**8, 1)])
def test_a_strong_and_lopsided_prior_keeps_its_distribution_function(balls):
    urns, prior, counts = [A, B, Urn((1, 1, 8), 0)], Urn(balls, 1000), np.array([9, 30, 41])
    found, summed = FixedSimplex(urns, prior, counts), Allocations(urns, prior, counts, iter)
    ends = np.geomspace(1e-15, 1e-3, 25)
    x = np.append(ends, 1 - ends)
    with np.errstate(under="ignore"):
        for hand in range(2):
            assert found.share(hand).cdf(x) == pytest.approx(summed.share(hand).cdf(x), abs=1e-10)


def test_a_weak_prior_keeps_the_light_nodes_that_make_the_variance():
    urns, counts = [A, B, Urn((1, 1, 8), 0)], np.array([20, 10, 12])
    prior = Urn((10**15, 1, 1), 10**17)
    found, summed = FixedSimplex(urns, prior, counts), Allocations(urns, prior, counts, iter)
    assert found.share(1).var == pytest.approx(summed.share(1).var, rel=1e-6, abs=0)


@pytest.mark.parametrize(
    ("name", "seed", "case"),
    [
        ("blend, 3 fixed", 2, 439),  # A mean that rounds to above 1.
        ("blend, 3 fixed, against the finite sum", 2, 365),  # A tail that needs a finer rule.
        ("blend, 3 or 4 fixed, against 2", 1, 70),  # A tiny variance that settles late.
    ],
)
def test_hard_random_cases_keep_the_tolerance(name, seed, case):
    assert max(run_case(name, seed, case).values()) <= 1


def test_the_weakest_prior_still_has_all_its_mass_between_the_ends():
    urns, prior = [A, B, Urn((1, 1, 8), 0)], Urn((1, 1, 1), 10**30)
    share = FixedSimplex(urns, prior, np.array([1, 2, 3])).share(1)
    assert share.cdf(np.array([0.0, 1.0])).tolist() == [0, 1]
