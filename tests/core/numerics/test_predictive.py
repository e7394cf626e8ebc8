import numpy as np
import pytest
from scipy import integrate, stats

from mixalot.core.numerics.predictive import Standing


def standing(gap, between, within, members):
    return Standing(np.array([gap]), np.array([between]), within, np.full(members, 1 / members))


@pytest.mark.parametrize("members", [2, 3, 7, 51, 2000])
@pytest.mark.parametrize("gap", [-1.0, 0.0, 0.7, 3.0])
def test_with_no_variance_within_it_is_students_prediction(strict_floats, members, gap):
    pvalue = standing(gap, 0.25, 0, members).pvalues()[0]
    with np.errstate(all="ignore"):
        expected = stats.t.sf(gap / (0.5 * np.sqrt(1 + 1 / members)), members - 1)
    assert pvalue == pytest.approx(expected, rel=1e-8)


@pytest.mark.parametrize("members", [2, 7])
def test_the_variance_within_adds_an_independent_normal(members):
    student = stats.t(members - 1, scale=0.5 * np.sqrt(1 + 1 / members))
    expected, _ = integrate.quad(lambda x: stats.norm.pdf(x, 0, 0.3) * student.sf(2 - x), -4, 4)
    assert standing(2, 0.25, 0.09, members).pvalues()[0] == pytest.approx(expected, rel=1e-7)


@pytest.mark.parametrize("members", [2, 7, 51])
@pytest.mark.parametrize("level", [0.05, 0.5, 0.95])
def test_the_interval_of_z_is_that_of_the_noncentral_t(members, level):
    z = standing(1.5, 0.25, 0, members).z_quantile(level)
    root = np.sqrt(members)
    assert stats.nct.sf(3 * root, members - 1, z * root) == pytest.approx(level, abs=1e-7)


def test_means_that_agree_exactly_leave_a_normal():
    found = standing(1, 0, 0.25, 5)
    assert found.pvalues()[0] == pytest.approx(stats.norm.sf(2))
    assert found.z_quantile(0.05) == pytest.approx(2)
    assert (found.z_quantile(0), found.z_quantile(1)) == (-np.inf, np.inf)
