from dataclasses import replace

import numpy as np
import pytest

from mixalot.core.style.constants import LAWS
from mixalot.core.style.draws import new_work
from mixalot.core.style.learning import fitted
from mixalot.core.style.terms import Style
from tests.styles import new_author

RATES = 1 / np.arange(10, 70) / (1 / np.arange(10, 70)).sum()
# Unlike the generic style, so that a fit cannot recover it from its own prior.
STYLE = replace(Style.generic(RATES), drift=0.08 * RATES, work=0.01 * RATES, author=0.04 * RATES)
NONE = 1e-12 * RATES


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def test_units_have_the_sizes_asked(rng, strict_floats):
    for sizes in [[0], [7], [5, 0, 1000, 1], [10**12, 3]]:
        assert new_work(STYLE, RATES, np.array(sizes), rng).sum(axis=1).tolist() == sizes


def test_authors_have_the_rates_variances_and_correlations_of_the_style(rng):
    loadings = np.zeros((len(RATES), 1))
    loadings[-2:, 0] = 0.8, -0.8
    style = replace(STYLE, loadings=loadings)
    moves = np.array([new_author(style, rng) for _ in range(4000)]) / RATES - 1
    assert np.abs(moves.mean(axis=0)).max() < 0.015
    assert moves.var(axis=0) == pytest.approx(0.04, rel=0.15)
    assert np.corrcoef(moves[:, -2:].T)[0, 1] == pytest.approx(-0.64, abs=0.06)


@pytest.mark.parametrize("sizes", [[500] * 16, [300, 700] * 8])
@pytest.mark.parametrize("units", [2, 4, 16])
def test_drift_fades_with_the_length_of_a_passage(rng, sizes, units):
    style, tokens = replace(STYLE, work=NONE), 500 * units
    works = np.array([new_work(style, RATES, np.array(sizes), rng) for _ in range(300)])
    moves = (works[:, :units].sum(axis=1) / tokens - RATES) / np.sqrt(RATES * (1 - RATES))
    expected = 0.08 * RATES * (tokens / 1000) ** -LAWS.fade + 1 / tokens
    assert (moves**2 / expected).mean() == pytest.approx(1, abs=0.06)


def test_the_units_of_a_work_share_its_term(rng):
    style = replace(STYLE, drift=NONE)
    moves = np.array([new_work(style, RATES, np.full(2, 10**9), rng) for _ in range(300)])
    moves = moves / 10**9 / RATES - 1
    assert (moves[:, 0] * moves[:, 1]).mean() == pytest.approx(0.01, rel=0.08)


def test_each_unit_can_have_its_own_author(rng):
    units = new_work(STYLE, np.eye(len(RATES))[[3, 5]], np.array([10, 20]), rng)
    assert units[[0, 1], [3, 5]].tolist() == [10, 20]


def test_the_fit_recovers_what_was_drawn(rng):
    authors = [new_author(STYLE, rng) for _ in range(40)]
    works = [new_work(STYLE, a, np.full(24, 2500), rng) for a in authors for _ in range(3)]
    found = fitted(works, np.arange(40).repeat(3))
    for term in ("drift", "work", "author"):
        ratio = np.median(getattr(found, term) / getattr(STYLE, term))
        assert ratio == pytest.approx(1, abs=0.25), term
