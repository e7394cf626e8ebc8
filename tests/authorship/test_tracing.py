import numpy as np
import pandas as pd
import pytest

import mixalot as mx
from mixalot.core.style import turns
from tests.authorship.authors import Authors
from tests.checks import AWKWARD, assert_presentable
from tests.planted import switching_hands
from tests.styles import corpus, style_of, units_of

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


@pytest.mark.parametrize("model", MODELS)
def test_a_seam_and_its_share_are_found(model, strict_floats):
    authors = Authors(contrast=0.5)
    units = authors.units([1] * 7 + [0] * 5, [900] * 7 + [540] * 5).set_axis(list("abcdefghijkl"))
    found = mx.trace(units, authors.references(), model=model)
    assert found.boundaries()["g"] > 0.95
    runs = found.best()[["hand", "first", "last", "units", "tokens"]]
    assert runs.to_numpy().tolist() == [["B", "a", "g", 7, 6300], ["A", "h", "l", 5, 2700]]
    assert found.shares.tolist() == pytest.approx([0.3, 0.7, 0], abs=0.01)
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


@pytest.mark.parametrize(
    "least",
    [0.3, pytest.param(0.5, marks=pytest.mark.xfail(strict=True, reason="Each has 0.47."))],
)
def test_jays_papers_are_given_to_another_hand(least):
    papers = mx.datasets.federalist()
    references = {hand: papers.loc[hand] for hand in ("Hamilton", "Madison")}
    found = mx.trace(papers.loc[["Jay", "disputed"]], references)
    assert found.fits_none.equals(
        mx.attribution_table(papers.loc[["Jay", "disputed"]], references)["fits_none"]
    )
    assert (found.probabilities.loc["Jay", "other"] > least).all()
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
    with pytest.raises(ValueError, match="nothing to choose"):
        mx.trace([[1, 2], [2, 1]], unknown=1)
    with pytest.raises(ValueError, match="more hands than the 2"):
        mx.trace([[1, 2], [2, 1]], unknown=3)
    with pytest.raises(ValueError, match=r"'other'.*Rename"):
        mx.trace([[1, 2]], {"other": [[5, 1]]})


CASTS = {
    "none listed": lambda known: {},
    "two unknown": lambda known: {"unknown": 2},
    "one listed": lambda known: {"references": {"A": known["A"]}},
    "two listed": lambda known: {"references": known, "unknown": 0},
    "two listed and a stranger": lambda known: {"references": known},
}


@pytest.mark.parametrize("cast", CASTS)
@pytest.mark.parametrize(
    ("writers", "contrast"),
    [("00000000", 0.3), ("00011100", 0.1), ("00011100", 0.2), ("01011010", 0.5)],
)
def test_the_sample_is_near_the_sum(cast, writers, contrast, monkeypatch):
    authors, units = Authors(contrast=contrast), 6 if "stranger" in cast else 8
    text = authors.units([int(hand) for hand in writers[:units]], 600)
    options = CASTS[cast](authors.references())
    summed = mx.trace(text, **options)
    monkeypatch.setattr(turns, "MOST_SUMMED", 1)
    sampled = mx.trace(text, **options)
    assert (summed.method, sampled.method) == ("sum", "sample")
    assert "fixed seed" in sampled.summary()
    assert sampled.probabilities.equals(mx.trace(text, **options).probabilities)
    assert sampled.n_hands.tolist() == pytest.approx(summed.n_hands.tolist(), abs=0.15)
    assert (sampled.probabilities - summed.probabilities).abs().mean(axis=None) < 0.15
    assert (sampled.boundaries() - summed.boundaries()).abs().mean() < 0.15


@pytest.mark.parametrize("cast", CASTS)
def test_the_likeliest_seams_stand_for_all(cast, monkeypatch):
    authors = Authors(contrast=0.25)
    text, options = authors.units([0] * 25 + [1] * 15, 400), CASTS[cast](authors.references())
    summed = mx.trace(text, model="seam", **options)
    monkeypatch.setattr(turns, "MOST_SUMMED", 30)
    sampled = mx.trace(text, model="seam", **options)
    assert (summed.method, sampled.method) == ("sum", "sample")
    assert (sampled.probabilities - summed.probabilities).abs().max(axis=None) < 0.05


@pytest.mark.parametrize("hands", [2, 3])
def test_hands_with_no_references_are_followed(hands, strict_floats):
    writers = np.arange(36) // 4 % hands
    units = units_of(style_of(150, 0), writers, 2000, np.random.default_rng(0))
    found = mx.trace(units, unknown=hands)
    assert found.hands == tuple(f"unknown {i + 1}" for i in range(hands))
    assert np.mean(found.probabilities.to_numpy().argmax(axis=1) == writers) >= 0.95
    assert found.log10_bayes_factor() > 0.5


def test_solo_works_that_drift_are_seldom_given_a_second_hand():
    table = corpus(style_of(150, 0), [2] * 10, units=24, tokens=1500)
    alone, known = [], []
    for _, works in table.groupby("author"):
        text, reference = (work.droplevel([0, 1]) for _, work in works.groupby("work"))
        alone.append(mx.trace(text).n_hands[1])
        known.append(mx.trace(text, {"A": reference}).n_hands[1])
    assert np.mean(np.array([alone, known]) > 0.5, axis=1).min() >= 0.9
    assert max(alone) < 0.99


def test_a_stranger_is_found_from_one_hands_references():
    table = corpus(style_of(150, 0), [4, 1], units=12, tokens=1500)
    text = np.vstack([table.loc["a0", 0], table.loc["a1", 0][:6]])
    found = mx.trace(text, {"A": table.loc["a0"].drop(0)})
    assert found.best()[["hand", "units"]].to_numpy().tolist() == [["A", 12], ["other", 6]]


def test_references_that_overlap_the_text_are_left_out_or_named():
    table = corpus(style_of(100), [3, 2], units=4)
    text, a, b = table.loc["a0", 0], table.loc["a0"], table.loc["a1"]
    expected = mx.trace(text, {"A": a.drop(0), "B": b}).probabilities
    for overlapping in (a, a.drop((0, 3))):
        with pytest.warns(UserWarning, match="which is left out"):
            assert mx.trace(text, {"A": overlapping, "B": b}).probabilities.equals(expected)
    twice = pd.concat([b, b.loc[[1]].rename({1: "again"}, level=0)])
    with pytest.warns(UserWarning, match="same text twice"):
        assert mx.trace(text, {"A": a.drop(0), "B": twice}).probabilities.equals(expected)
    with pytest.warns(UserWarning, match="given away"):
        mx.trace(text, {"A": a.loc[[0]], "B": b})


@pytest.mark.parametrize("units", [6, 30])
def test_a_solo_text_goes_to_the_first_unknown_hand(units):
    texts = [Authors(seed=seed).units([0] * units, 600) for seed in range(8)]
    assert {mx.trace(text).best()["hand"][0] for text in texts} == {"unknown 1"}


def test_a_text_in_another_edition_than_its_references_keeps_its_hands():
    authors, writers = Authors(), np.arange(8) // 4
    references = authors.references()
    authors.rates *= authors.rng.lognormal(0, 0.4, authors.rates.shape[1])
    found = mx.trace(authors.units(writers, 3000), references)
    assert found.probabilities.to_numpy()[range(8), writers].min() > 0.9


def test_the_scenes_of_henry_viii_that_lie_between_its_authors_are_no_strangers():
    scenes = mx.datasets.plays(unit="scene")
    references = {name: scenes.loc[name] for name in ("Shakespeare", "Fletcher")}
    assert mx.trace(scenes.loc["disputed", "Henry VIII"], references).shares["other"] < 0.1


def test_with_no_references_there_is_nothing_for_a_unit_to_fit():
    with pytest.raises(ValueError, match="this trace has none"):
        _ = mx.trace([[30, 11, 9], [31, 9, 10], [10, 30, 10]]).fits_none
