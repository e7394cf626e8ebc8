"""The sums over assignments, against a list of every assignment."""

import itertools
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import betaln, logsumexp

from mixalot.core.sums import chains
from mixalot.core.sums.chains import Seam, Switching, switching_rates


def switching_prior(path, hands):
    """Integrate the rate out as a Pólya urn does, one gap at a time."""
    chance, switches = Fraction(1, hands), 0
    for gap, (before, after) in enumerate(itertools.pairwise(path)):
        switch = (switches + Fraction(1, 2)) / (gap + 2)
        chance *= 1 - switch if before == after else switch / (hands - 1)
        switches += before != after
    return chance


def seam_prior(path, hands):
    switches = np.count_nonzero(np.diff(path))
    if switches == 1:
        return Fraction(1, 2 * hands * (hands - 1) * (len(path) - 1))
    return Fraction(int(switches == 0), 2 * hands)


def enumerated(logs, log_prior, prior):
    units, hands, _ = logs.shape
    paths = np.array(list(itertools.product(range(hands), repeat=units)))
    chances = np.array([float(prior(path.tolist(), hands)) for path in paths])
    paths, chances = paths[chances > 0], chances[chances > 0]
    scores = np.log(chances) + logsumexp(logs[range(units), paths].sum(axis=1) + log_prior, axis=1)
    return paths, np.exp(scores - logsumexp(scores))


@pytest.mark.parametrize(("model", "prior"), [(Switching, switching_prior), (Seam, seam_prior)])
@given(
    units=st.integers(1, 6),
    hands=st.integers(2, 3),
    scenarios=st.integers(1, 3),
    scale=st.sampled_from([0.1, 3, 2000]),
    seed=st.integers(0, 10**6),
)
def test_sums_equal_enumeration(model, prior, units, hands, scenarios, scale, seed):
    rng = np.random.default_rng(seed)
    logs = scale * rng.normal(size=(units, hands, scenarios))
    log_prior, sizes = rng.normal(size=scenarios), rng.integers(0, 4, size=units)
    paths, weights = enumerated(logs, log_prior, prior)
    with np.errstate(all="raise"):
        found = model(logs, log_prior)
        (writers, switches), totals = found.posterior(), found.totals(1, sizes)
    assert writers == pytest.approx(np.tensordot(weights, np.eye(hands)[paths], 1), abs=1e-10)
    assert switches == pytest.approx(weights @ (np.diff(paths) != 0), abs=1e-10)
    expected = np.bincount((paths == 1) @ sizes, weights, minlength=sizes.sum() + 1)
    assert totals == pytest.approx(expected, abs=1e-10)


@pytest.mark.parametrize("units", [1, 2, 7, 62, 63, 64, 65, 66, 500, 3000])
def test_every_number_of_switches_gets_its_beta_integral(units):
    rates, weights = switching_rates(units)
    j = np.arange(units)[:, None]
    found = logsumexp(j * np.log(rates) + (units - 1 - j) * np.log1p(-rates), b=weights, axis=1)
    expected = betaln(j + 0.5, units - j + 0.5) - betaln(0.5, 1.5)
    assert found == pytest.approx(expected.ravel(), abs=1e-10)


def test_batches_change_nothing_and_thinning_little(monkeypatch):
    rng = np.random.default_rng(1)
    logs = rng.normal(size=(40, 2, 1)) + 0.2 * rng.normal(size=(40, 2, 30))
    sizes = rng.integers(1, 5, size=40)
    whole = Switching(logs, np.zeros(30))
    (writers, switches), totals = whole.posterior(), whole.totals(0, sizes)
    assert totals @ np.arange(len(totals)) == pytest.approx(sizes @ writers[:, 0])
    monkeypatch.setattr(chains, "_FORWARD_CELLS", 100)
    monkeypatch.setattr(chains, "_SMOOTHING_CELLS", 5000)
    monkeypatch.setattr(chains, "_TOTAL_CELLS", 100 * 80 * len(totals))
    parts = Switching(logs, np.zeros(30))
    assert parts.posterior()[0] == pytest.approx(writers)
    assert parts.posterior()[1] == pytest.approx(switches)
    assert parts.totals(0, sizes).cumsum() == pytest.approx(totals.cumsum(), abs=0.03)
