import numpy as np
import pytest

from mixalot.authorship.projections import Projection, Sample


@pytest.mark.parametrize("user", [0, 1])
def test_a_word_that_one_hand_avoids_is_not_taken_for_a_bursty_one(user):
    """The works are plain multinomial draws, so no word has any excess over sampling."""
    rng, hand, tokens = np.random.default_rng(0), np.repeat([0, 1], [400, 40]), 1000
    rates = np.full((2, 20), 0.05)
    rates[1 - user, 0] = 0
    rates /= rates.sum(axis=1, keepdims=True)
    works = rng.multinomial(tokens, rates[hand]).astype(float)
    fitted = Projection.fit(Sample(works, hand, works[:0], hand[:0]), tokens)
    excess_over_sampling = fitted.between * tokens**0.6
    assert excess_over_sampling.max() < 0.2
