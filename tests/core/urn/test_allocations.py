import math

import numpy as np
import pytest

from mixalot.core.urn import allocations
from mixalot.core.urn.allocations import Allocations
from mixalot.core.urn.exact_blend import ExactBlend
from mixalot.core.urn.source import Urn
from tests.checks import assert_log_matches

pytestmark = pytest.mark.usefixtures("strict_floats")


@pytest.mark.parametrize("chunk", [1, 100, 2**15])
def test_every_kind_of_hand_matches_the_integers_in_chunks_of_any_size(chunk, monkeypatch):
    monkeypatch.setattr(allocations, "_CHUNK_CELLS", chunk)
    # Fixed rates with a zero, a very weak prior, and a prior that lacks a word.
    urns = [Urn((5, 0, 2, 1), 0), Urn((1, 3, 1, 2), 10**20), Urn((7, 1, 0, 4), 2)]
    prior, counts = Urn((1, 2, 5), 2), np.array([9, 14, 6, 0])
    found, exact = Allocations(urns, prior, counts, iter), ExactBlend(urns, prior, counts)
    assert_log_matches(found.log_evidence, exact.evidence())
    for hand in range(3):
        assert found.share(hand).mean == pytest.approx(float(exact.moment(hand, 1)), abs=1e-12)


def test_ten_hands_with_the_same_rates_leave_the_prior():
    urns, prior = [Urn((1, 3), 0)] * 10, Urn(tuple(range(1, 11)), 1)
    found = Allocations(urns, prior, np.array([4, 5]), iter)
    assert found.log_evidence == pytest.approx(math.log(3**5 / 4**9), rel=1e-12)
    assert [found.share(hand).mean for hand in range(10)] == pytest.approx(np.arange(1, 11) / 55)
