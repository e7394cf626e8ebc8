import mpmath
import pytest

from mixalot.core.numerics.special import log_beta, log_rising

SIZES = [1e-30, 1e-6, 0.5, 3, 19.999, 20, 20.001, 1e3, 1e8, 1e15, 1e30]


@pytest.mark.parametrize("a", SIZES)
def test_log_rising_and_log_beta_match_mpmath(a):
    for n in (0, 1, 7, 1000, 10**9):
        with mpmath.workdps(80):
            expected = float(mpmath.log(mpmath.rf(a, n)))
        assert log_rising(a, n) == pytest.approx(expected, rel=1e-14, abs=1e-13)
        assert log_rising([a, 1, 50], n)[0] == log_rising(a, n)
    for b in SIZES:
        with mpmath.workdps(80):
            expected = float(mpmath.log(mpmath.beta(a, b)))
        assert log_beta(a, b) == pytest.approx(expected, rel=1e-14, abs=1e-13)
