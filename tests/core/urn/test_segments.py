"""Each way of scoring segments, against the evidence for one source."""

import math

import numpy as np
import pytest
from scipy.sparse import csr_array

from mixalot.core.numerics.special import log_rising_over_power
from mixalot.core.urn import segments as urn_segments
from mixalot.core.urn.segments import UrnScores
from mixalot.core.urn.source import Urn, log_evidence

ZIPF = 1 / np.arange(1, 41) / (1 / np.arange(1, 41)).sum()


def drawn(tokens, units):
    return np.random.default_rng(0).multinomial(tokens, ZIPF, units)


TEXTS = {
    "dense": drawn(300, 20),
    "both sides of the switch to pairs": drawn(8, 130),
    "pairs only, with empty bands": drawn(2, 130) * (np.arange(130) % 60 < 15)[:, None],
    "too many tokens for a table": drawn(10**9, 5),
    "one word fills each unit": np.eye(40, dtype=int)[:12] * 15_000,
}


@pytest.mark.parametrize("layout", [np.array, csr_array])
@pytest.mark.parametrize("urn", [Urn((1,) * 40, 2), Urn(tuple(range(1, 41)), 7)], ids=["a", "a_v"])
@pytest.mark.parametrize("text", TEXTS)
def test_bands_hold_the_evidence_of_each_segment(text, urn, layout, monkeypatch):
    monkeypatch.setattr(urn_segments, "_PAIRS_AT_ONCE", 1000)
    n = len(TEXTS[text])
    spans = [(a, min(a + 17, n)) for a in range(0, n, 17)]
    scores = UrnScores(layout(TEXTS[text]), urn)
    for counts, scored in ((TEXTS[text], scores), (TEXTS[text][::-1], scores.reversed())):
        for a, b, band in scored.bands(spans):
            assert np.isfinite(band).all()
            for j in {a + 1, b}:
                segments = counts[:j][::-1].cumsum(axis=0)[::-1]
                expected = log_evidence(urn, segments)
                if scored.shared:  # Each token's part of that term is left out.
                    expected -= segments @ np.log(np.divide(urn.balls, urn.total))
                np.testing.assert_allclose(band[j - a - 1, :j], expected, rtol=1e-12, atol=1e-9)


@pytest.mark.parametrize("a", [1e-30, 0.5, 9_999, 10_000, 1e9, 1e30])
def test_a_rising_factorial_over_its_power_is_a_sum_of_small_logs(a):
    for n in (0, 1, 2, 500, 20_000):
        expected = math.fsum(math.log1p(i / a) for i in range(n))
        assert log_rising_over_power(a, n) == pytest.approx(expected, rel=1e-13, abs=1e-10)
