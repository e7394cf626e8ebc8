from dataclasses import replace

import numpy as np
import pytest

from mixalot.core.style import sequences, spectra
from mixalot.core.style.sequences import Sequence
from mixalot.core.style.spectra import CONTRASTS, DRIFTS, Levels
from tests.styles import style_of, units_of

CLAIMS = np.array([[0, 0, 0, 0, 0, 0], [0, 0, 1, 1, 1, 0], [2, 1, 0, 0, 2, 1]])


@pytest.fixture(scope="module")
def found():
    style, tokens = style_of(uneven=1.5), [300, 2000, 800, 40, 900, 5000]
    counts = units_of(style, CLAIMS[1], tokens, np.random.default_rng(0))
    return Sequence.of(style, counts.astype(float))


def test_hands_with_no_references_have_no_names_and_batches_change_nothing(found, monkeypatch):
    expected = found.log_evidence(CLAIMS, found.fresh(3))
    assert found.log_evidence((CLAIMS + 1) % 3, found.fresh(5)) == pytest.approx(expected)
    monkeypatch.setattr(sequences, "_CELLS_AT_ONCE", 1)
    assert found.log_evidence(CLAIMS, found.fresh(3)) == pytest.approx(expected)


def test_the_priors_on_the_amounts_add_up_to_one(found):
    table = np.zeros((1, len(DRIFTS), len(CONTRASTS)))
    assert found.integrated(table, CLAIMS[1:2], found.style.calibration) == pytest.approx(
        0, abs=1e-12
    )


def placed(style, writers, seed=0, truth=None, contrast=1.0):
    counts = units_of(truth or style, writers, 2000, np.random.default_rng(seed), contrast)
    return Sequence.of(style, counts.astype(float))


def test_the_likeliest_amounts_are_near_the_true_ones():
    style, writers = style_of(300, 0), np.arange(60) // 10
    found = placed(style, writers)
    table = found.table(writers[None], found.fresh(6))[0]
    drift, contrast = np.unravel_index(table.argmax(), table.shape)
    assert abs(DRIFTS[drift]) < 0.6
    assert abs(CONTRASTS[contrast]) < 0.6


def test_drift_alone_is_no_second_hand():
    style, halves = style_of(300, 0), np.array([np.zeros(60, int), np.arange(60) // 30])
    for seed in range(4):
        found = placed(style, halves[0], seed)
        one, two = found.log_evidence(halves, found.fresh(2))[0]
        assert two < one


def test_a_slight_step_is_likelier_within_one_hand_and_a_full_contrast_between_two():
    style, halves = style_of(300, 0), np.arange(60) // 30
    slight, full = (placed(style, halves, contrast=contrast) for contrast in (0.04, 1))
    hands, steps = slight.log_evidence(halves[None], slight.fresh(2))
    assert steps > hands
    hands, steps = full.log_evidence(halves[None], full.fresh(2))
    assert hands > steps + 1


def test_a_unit_that_scatters_more_in_every_word_counts_for_less():
    style, rng = style_of(400, 0, uneven=0), np.random.default_rng(0)
    counts = units_of(style, np.zeros(20, int), 5000, rng, contrast=0)
    counts[7] = units_of(replace(style, drift=10 * style.drift), [0], 5000, rng, contrast=0)
    weights = Sequence.of(style, counts.astype(float)).weights
    assert weights[7] < 0.8 * np.delete(weights, 7).min()


def test_units_are_whitened_by_the_correlations_within_works():
    def strongest(style):
        y = placed(style, np.zeros(200, int), truth=truth, contrast=0).y
        return np.linalg.eigvalsh(np.corrcoef(np.diff(y, axis=0).T))[-1]

    truth = style_of(60, uneven=0)
    truth, none = replace(truth, drift=10 * truth.drift), np.zeros((60, 0))
    known, blind = replace(truth, loadings=none), replace(truth, inner_loadings=none)
    assert strongest(known) < strongest(blind) / 2


def test_dependent_words_prove_less():
    style, halves = style_of(200, 0), np.array([np.zeros(20, int), np.arange(20) // 10])
    gains = []
    for log in (-20, -3):
        known = style.calibration._replace(unit_dependence=log)
        found = placed(replace(style, calibration=known), halves[1])
        gains.append(np.diff(found.log_evidence(halves, found.fresh(2))[0]).item())
    assert 0 < gains[1] < gains[0] / 2


def test_a_contrast_between_hands_holds_their_works_terms_too():
    style, writers = style_of(300, 0), np.arange(60) // 10
    found = placed(replace(style, author=style.author / 100, work=3 * style.work), writers)
    table = found.table(writers[None], found.fresh(6))[0]
    assert abs(CONTRASTS[table.max(axis=0).argmax()]) < 0.6


def test_references_that_overstate_the_contrast_still_support_the_true_claim(monkeypatch):
    writers = np.arange(20) // 10
    found = placed(style_of(100, 0), writers)
    first, second = found.y.reshape(2, 10, -1).mean(axis=1)
    means = (first + second) / 2 + np.outer([3, -3], first - second)
    levels = Levels(found.fresh(2).variances, found.contrast, means)
    doubting = found.log_evidence(writers[None], levels)[0]
    monkeypatch.setattr(spectra, "FIDELITIES", {1.0: 1.0})
    assert doubting > found.log_evidence(writers[None], levels)[0] + 10


def test_long_units_count_for_no_more_where_scatter_does_not_fade():
    rng, style = np.random.default_rng(0), style_of(70, 0)
    tokens = np.geomspace(1000, 100_000, 30).astype(int)
    counts = rng.multinomial(tokens, rng.dirichlet(300 * style.rates, 30))
    weights = Sequence.of(style, counts.astype(float)).weights
    assert weights[-5:].mean() < 3 * weights[:5].mean()
