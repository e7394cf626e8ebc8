import numpy as np
import pytest

from mixalot.core.style.chain_search import predictive
from mixalot.core.style.sequences import Sequence
from mixalot.core.style.spectra import Levels
from tests.styles import style_of, units_of


@pytest.mark.parametrize("words", [5, 30])
def test_the_odds_on_a_units_hand_are_those_of_the_whole_text_without_drift(words):
    rng, claim, style = (
        np.random.default_rng(0),
        np.array([0, 0, 1, 2, 1, 1, 0]),
        style_of(words, 0),
    )
    tokens = [300, 2000, 800, 40, 900, 5000, 700]
    found = Sequence.of(style, units_of(style, claim, tokens, rng).astype(float))
    levels = Levels(rng.lognormal(size=3), 0.5, rng.normal(size=(3, words)))
    y, means = found.reduced(levels)
    certainty = np.exp(-style.calibration.unit_dependence)

    def whole(z):
        covariance = np.diag(1 / found.weights) + (z == z[:, None]) * levels.variances[z] + 0.5
        covariance *= certainty / found.axes * found.scale
        gaps, freedom = y - means[z], certainty + len(z)
        own, total = np.linalg.slogdet([covariance, covariance + gaps @ gaps.T])[1]
        return (freedom * own - (freedom + found.axes) * total) / 2

    fits = predictive(found, y, means, levels)(claim[None])[:, 0]
    for unit, row in enumerate(fits):
        expected = [whole(np.where(np.arange(7) == unit, hand, claim)) for hand in range(3)]
        assert np.diff(row) == pytest.approx(np.diff(expected), abs=1e-6)
