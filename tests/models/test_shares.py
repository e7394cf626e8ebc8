import numpy as np
import pytest

from mixalot.models.shares import MeasuredShare

pytestmark = pytest.mark.usefixtures("strict_floats")


@pytest.mark.parametrize("cells", [1, 200])
@pytest.mark.parametrize(("at_0", "at_1"), [(0.3, 0.2), (1e-6, 1e-5), (0, 0.999)])
def test_moments_and_expectations_count_the_ends(at_0, at_1, cells):
    edges = np.linspace(0, 1, cells + 1)
    inside = np.diff(edges**3) * (1 - at_0 - at_1)
    share = MeasuredShare("A", np.array([at_0, *inside, at_1]))
    for order in (1, 2, 3, 6):
        expected = at_1 + inside @ np.diff(edges ** (order + 1)) * cells / (order + 1)
        assert share.moment(order) == pytest.approx(expected, abs=1e-8)
    assert share.expect(lambda w: w == 0) == pytest.approx(at_0, abs=1e-8)
    assert share.expect(lambda w: 1, lb=0, ub=0) == pytest.approx(at_0)
    assert share.expect(lb=1) == pytest.approx(at_1, abs=1e-12)
