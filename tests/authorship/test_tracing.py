import numpy as np
import pandas as pd
import pytest
from scipy import stats

import mixalot as mx
from mixalot.authorship.offsets import Scores
from mixalot.authorship.tracing import MAX_TRACE_CELLS
from mixalot.core.limits import LimitError
from mixalot.core.sums.chains import Switching
from tests.authorship.authors import Authors
from tests.checks import AWKWARD, assert_presentable
from tests.planted import switching_hands

MODELS = ["switching", "seam"]


@pytest.mark.parametrize("hands", [2, 3])
def test_probabilities_are_as_often_right_as_they_say(hands, strict_floats):
    said, right = [], []
    for seed in range(14):
        authors = Authors(hands, contrast=0.2, seed=seed)
        writers = switching_hands(40, hands, 0.2, authors.rng)
        units = authors.units(writers, authors.rng.integers(10, 400, size=40))
        found = mx.trace(units, authors.references()).probabilities.to_numpy()
        assert found.sum(axis=1) == pytest.approx(1)
        said.append(found.max(axis=1))
        right.append(found.argmax(axis=1) == writers)
    assert np.mean(right) > 0.8
    assert np.mean(right) == pytest.approx(np.mean(said), abs=0.04)


def test_the_nodes_integrate_offsets_as_a_fine_grid_does():
    places = np.random.default_rng(0).normal(np.repeat([0.3, 1.1, 0.3], 6), 0.3)
    gaps, ones = places[:, None] - np.array([0, 1]), np.ones((18, 1))
    scores = Scores(
        gaps[..., None], 0.1 * ones * [1, 1], 10 * ones, ones[:, 0] > 0, np.full(2, 0.04), 0
    )
    *offsets, noise = np.mgrid[-1:1:27j, -1:1:27j, -0.9:0.9:7j].reshape(3, -1)
    logs = stats.t.logpdf(gaps[..., None], 10, offsets, np.sqrt(0.1 * np.exp(noise)))
    prior = stats.t.logpdf(offsets, 14, scale=0.2).sum(axis=0) + stats.norm.logpdf(noise, scale=0.3)
    expected = Switching(logs, prior).posterior()[0]
    assert Switching(*scores.scenarios()).posterior()[0] == pytest.approx(expected, abs=0.03)


@pytest.mark.parametrize("model", MODELS)
def test_a_seam_and_its_share_are_found(model, strict_floats):
    authors = Authors(contrast=0.5)
    units = authors.units([1] * 7 + [0] * 5, [900] * 7 + [540] * 5).set_axis(list("abcdefghijkl"))
    found = mx.trace(units, authors.references(), model=model)
    assert found.boundaries()["g"] > 0.95
    runs = found.best()[["hand", "first", "last", "units", "tokens"]]
    assert runs.to_numpy().tolist() == [["B", "a", "g", 7, 6300], ["A", "h", "l", 5, 2700]]
    assert found.shares.tolist() == pytest.approx([0.3, 0.7], abs=0.01)
    assert found.share("A").mean() == pytest.approx(found.shares["A"], abs=1e-3)
    assert found.share("B").interval() == pytest.approx((0.7, 0.7), abs=2e-3)


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize("length", [1, 2, 200])
def test_a_solo_text_is_given_no_second_hand(model, length):
    authors = Authors()
    found = mx.trace(authors.units([1] * length, 300), authors.references(), model=model)
    assert found.best()["hand"].tolist() == ["B"]
    assert found.share("B").interval()[1] == 1


def test_hands_that_change_at_every_unit_are_followed():
    authors = Authors()
    writers = np.arange(40) % 2
    found = mx.trace(authors.units(writers, 400), authors.references())
    assert (found.probabilities.to_numpy().argmax(axis=1) == writers).all()


def test_jays_papers_are_flagged_among_the_others():
    papers = mx.datasets.federalist()
    references = {hand: papers.loc[hand] for hand in ("Hamilton", "Madison")}
    found = mx.trace(papers.loc[["Jay", "disputed"]], references)
    assert found.fits_none["Jay"].all()
    assert not found.fits_none["disputed"].any()


@pytest.mark.parametrize("model", MODELS)
def test_an_empty_unit_is_named_and_results_are_presentable(model):
    authors = Authors()
    units = authors.units(np.arange(30) // 2 % 2, [0] + [500] * 29).rename({0: AWKWARD})
    references = dict(zip([AWKWARD, "B"], authors.references().values(), strict=True))
    with pytest.warns(UserWarning, match="No listed word"):
        found = mx.trace(units, references, model=model)
    assert found.probabilities.isna().any(axis=1).tolist() == [True] + [False] * 29
    assert_presentable(found)
    assert_presentable(found.share(AWKWARD))


def test_bad_input_is_refused_with_a_remedy():
    references = {"A": [[5, 1], [6, 1]], "B": [[1, 5], [1, 6]]}
    with pytest.raises(ValueError, match="'switching', 'seam'"):
        mx.trace([[1, 2]], references, model="cut")
    with pytest.raises(ValueError, match="nothing to trace"):
        mx.trace(pd.DataFrame([[0, 0], [0, 0]]), references)
    with pytest.raises(LimitError, match="Join the units"):
        mx.trace(np.ones((MAX_TRACE_CELLS // 2 + 1, 2), dtype=int), references)
