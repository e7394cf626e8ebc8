import itertools

import numpy as np
import pytest
from scipy.special import logsumexp

from mixalot.core.style import spectra
from mixalot.core.style.amounts import log_masses, log_scale_prior
from mixalot.core.style.constants import GENERIC, LAWS
from mixalot.core.style.spectra import CONTRASTS, DRIFTS, OFFSETS, Levels, Spectrum
from tests.core.style.oracles import log_student

CLAIMS = np.array([[0, 0, 0, 0, 0], [0, 0, 1, 1, 0], [2, 1, 0, 2, 1]])
WEIGHTS, DRIFT, CERTAINTY = np.array([0.3, 2, 0.8, 0.05, 5]), 0.4, 7
KNOWN = GENERIC._replace(unit_dependence=-np.log(CERTAINTY))


def within_a_hand(amount):
    """The covariance of the units: plain scatter, and a cosine for each frequency of the drift."""
    n = len(WEIGHTS)
    covariance = np.eye(n) * (1 - DRIFT * min(amount, 1))
    for j in range(n):
        wave = np.cos(np.pi * j * (np.arange(n) + 0.5) / n)
        spectrum = LAWS.fade * (max(j, 0.5) / n) ** (LAWS.fade - 1)
        covariance += amount * DRIFT * spectrum * np.outer(wave, wave) / (wave @ wave)
    return covariance / np.sqrt(np.outer(WEIGHTS, WEIGHTS))


@pytest.mark.parametrize("axes", [2, 6])
@pytest.mark.parametrize("flat", [True, False], ids=["no references", "references"])
def test_claims_equal_a_chain_of_student_densities(flat, axes, monkeypatch):
    monkeypatch.setattr(spectra, "FIDELITIES", {1.0: 1.0})
    rng, rows = np.random.default_rng(1), len(WEIGHTS) - flat
    y, means = rng.normal(size=(5, axes)) / axes**0.5, rng.normal(size=(3, axes)) * (not flat)
    levels = Levels(rng.lognormal(size=3), np.inf if flat else 0.7, None if flat else means)
    spectrum = Spectrum.of(y, WEIGHTS, DRIFT, axes, KNOWN, flat)
    found = spectrum.table(CLAIMS, levels)[:, ::2, ::4]
    expected = []
    for claim, d, contrast in itertools.product(CLAIMS, range(0, len(DRIFTS), 2), CONTRASTS[::4]):
        hands = (claim == claim[:, None]) * levels.variances[claim] * np.exp(contrast)
        covariance, scales = within_a_hand(np.exp(DRIFTS[d])) + hands, spectrum.scales[d]
        priors = log_scale_prior(np.log(scales), rows / (1 / axes + 1 / CERTAINTY), KNOWN)
        by_offset = [
            max(
                log_student(y - means[claim], covariance, offset, CERTAINTY, scale) + prior
                for scale, prior in zip(scales, priors, strict=True)
            )
            for offset in ([None] if flat else 0.7 * np.exp(OFFSETS))
        ]
        expected.append(logsumexp(by_offset, b=1 if flat else np.exp(log_masses(OFFSETS, 0, 0))))
    assert np.ptp(expected) > 5
    assert np.ptp(found.ravel() - expected) < 1e-7


def test_references_may_overstate_the_contrast():
    means = np.random.default_rng(0).normal(size=(3, 12))
    variants, priors = zip(*Levels(np.ones(3), 1, means).doubted(), strict=True)
    assert np.exp(priors).sum() == pytest.approx(1)
    assert variants[0] == pytest.approx(means)
    assert variants[-1].mean(axis=0) == pytest.approx(means.mean(axis=0))
    assert variants[-1].std(axis=0).sum() < means.std(axis=0).sum() / 2


def test_a_direction_in_which_the_units_scatter_anyway_proves_less():
    rng, halves = np.random.default_rng(0), np.array([np.zeros(40, int), np.arange(40) // 20])
    noise, (along, across) = rng.normal(size=(40, 300)) / 300**0.5, np.eye(300)[:2]
    speech = rng.normal(size=(2, 20, 1)) / 2
    speech = (speech - speech.mean(axis=1, keepdims=True)).reshape(40, 1) * along
    gains = []
    for direction in (along, across):
        y = noise + speech + 0.6 * np.outer(halves[1] - 0.5, direction)
        spectrum = Spectrum.of(y, np.ones(40), DRIFT, 300, GENERIC, flat=True)
        one, two = spectrum.table(halves, Levels(np.full(2, 0.2), np.inf)).max(axis=(1, 2))
        gains.append(two - one)
    assert gains[0] < gains[1] / 2
