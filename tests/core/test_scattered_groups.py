import numpy as np
import pytest
from scipy import stats

from mixalot.core import scattered_groups
from mixalot.core.scattered_groups import ScatteredGroups

COUNTS = np.array([[50, 3, 9], [31, 0, 22], [400, 70, 41], [7, 1, 0]])


def test_a_weight_is_the_multivariate_student_density_less_what_partitions_share():
    groups = ScatteredGroups.fit(COUNTS)
    p, pz, _ = np.split(groups.rows[:, 1:], 3, axis=1)
    for members in ([0], [1, 3], [0, 1, 2, 3]):
        expected = 0.0
        for precision, z in zip(p[members].T, (pz / p)[members].T, strict=True):
            student = stats.multivariate_t(
                shape=np.diag(1 / precision) + 1, df=scattered_groups._FREEDOM
            )
            expected += student.logpdf(z) - np.log(precision / np.pi).sum() / 2
        (weight,) = groups.log_weights(groups.rows[members].sum(axis=0)[None])
        assert weight == pytest.approx(groups.power * expected)


@pytest.mark.parametrize("mean", [0.01, 0.7, 5, 59, 61, 3000])
def test_deviations_are_unbiased_with_the_stated_variance_and_unit_slope(mean):
    counts = np.arange(4000)
    z, variance = scattered_groups._deviations(counts, np.full(len(counts), float(mean)))
    chances = stats.poisson.pmf(counts, mean)
    assert chances @ z == pytest.approx(0, abs=2e-3 * np.sqrt(variance[0]))
    assert chances @ z**2 == pytest.approx(variance[0], rel=5e-3)
    assert stats.poisson.pmf(counts, 1.0001 * mean) @ z - chances @ z == pytest.approx(1e-4, 0.01)
