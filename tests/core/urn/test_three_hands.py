import numpy as np
import pytest

import mixalot as mx
from mixalot.core.urn.allocations import Allocations
from mixalot.core.urn.source import Urn
from mixalot.core.urn.three_hands import ThreeHands

pytestmark = pytest.mark.usefixtures("strict_floats")

LOOSE, TIGHT = Urn((30, 10, 20, 1), 8), Urn((2 * 10**15, 3 * 10**16, 10**16, 0), 1)
FIXED, NARROW = Urn((5, 0, 2, 1), 0), Urn((0, 900, 70, 0), 3)


@pytest.mark.parametrize(
    "urns", [[LOOSE, FIXED, NARROW], [FIXED, FIXED, LOOSE], [TIGHT, NARROW, LOOSE], [LOOSE] * 3]
)
@pytest.mark.parametrize("prior", [Urn((1, 1, 1), 1), Urn((1, 50, 400), 100)])
def test_the_integral_matches_the_finite_sum(urns, prior):
    counts, x = np.array([70, 45, 11, 2]), np.linspace(0, 1, 41)
    assert ThreeHands.applies(urns, prior)
    found, summed = ThreeHands(urns, prior, counts, iter), Allocations(urns, prior, counts, iter)
    assert found.log_evidence == pytest.approx(summed.log_evidence, abs=1e-10)
    for hand in range(3):
        assert found.share(hand).cdf(x) == pytest.approx(summed.share(hand).cdf(x), abs=1e-10)


def test_fixed_twins_on_a_plays_length_agree_with_the_blend_of_two():
    counts = [7000, 4000, 2400, 90, 10]
    loose = mx.Profile.hierarchical([30, 30, 20, 9, 1], concentration=300)
    fixed = mx.Profile.fixed([70, 20, 9, 1, 0])
    three = mx.blend(counts, {"twin": fixed, "loose": loose, "other twin": fixed})
    two = mx.blend(counts, {"twins": fixed, "loose": loose}, prior=[2, 1])
    assert three.evidence.log == pytest.approx(two.evidence.log, abs=1e-9)
    assert three.share("twin").mean() == pytest.approx(two.share("twins").mean() / 2, abs=1e-9)
