from dataclasses import replace

import numpy as np
import pytest

from mixalot.core.style.reference_trials import updated
from tests.styles import style_of, works_of

HANDS = np.arange(40) % 2


def calibration(prior, totals, hands=HANDS):
    return updated(prior, list(totals[:, None]), hands).calibration


def test_a_few_works_leave_the_calibration():
    style = style_of(60)
    totals = works_of(style, [0, 0, 1, 2], 4000, np.random.default_rng(0))
    assert calibration(style, totals, np.array([0, 0, 1, 2])) == style.calibration


def test_works_whose_words_are_independent_lower_the_dependence():
    style = style_of(150, 0)
    style = replace(style, calibration=style.calibration._replace(dependence=-3))
    found = calibration(style, works_of(style, HANDS, 4000, np.random.default_rng(0)))
    assert found.candidate_dependence < style.calibration.candidate_dependence - 0.5
    assert found.tried == 40
    assert abs(found.misfit) < 0.2


def test_the_order_of_works_and_hands_changes_nothing():
    style, rng = style_of(60), np.random.default_rng(0)
    totals, order = works_of(style, HANDS, 4000, rng), rng.permutation(40)
    assert calibration(None, totals[order], 1 - HANDS[order]) == pytest.approx(
        calibration(None, totals)
    )


def test_hands_with_the_same_works_are_each_left_one(strict_floats):
    pair = works_of(style_of(30), [0, 0], 4000, np.random.default_rng(0))
    found = calibration(None, np.tile(pair, (4, 1)), np.arange(8) // 2)
    assert np.isfinite(found).all()
