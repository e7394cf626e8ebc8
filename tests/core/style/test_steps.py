"""A work may drift by steps, and two hands may be alike. Both bound what a text can prove."""

import numpy as np
import pytest

import mixalot as mx
from tests.styles import style_of, units_of

WHOLE = {
    "segment": lambda units: mx.segment(units).n_segments[1],
    "trace": lambda units: mx.trace(units).n_hands[1],
}


@pytest.mark.parametrize("whole", WHOLE.values(), ids=WHOLE)
def test_a_plain_but_slight_step_never_proves_a_second_hand(whole):
    rng, halves = np.random.default_rng(0), np.arange(40) // 20
    chances = [
        whole(units_of(style_of(300, 0), halves, 1000, rng, contrast))
        for contrast in (0.1, 0.2, 0.4)
    ]
    assert min(chances) > 0.002


@pytest.mark.parametrize("whole", WHOLE.values(), ids=WHOLE)
def test_no_length_of_even_text_proves_a_single_hand(whole):
    rates = style_of(300).rates
    assert 0.8 < whole(np.random.default_rng(0).multinomial(20_000, rates, 100)) < 0.985


def test_a_dozen_turns_are_found_though_six_segments_would_fit_no_better_than_one():
    writers = np.arange(120) // 10 % 2
    units = units_of(style_of(300, 0), writers, 3000, np.random.default_rng(0))
    assert mx.segment(units).n_segments.idxmax() == 12
