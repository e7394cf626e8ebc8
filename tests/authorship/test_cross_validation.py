import math

import numpy as np
import pandas as pd
import pytest

import mixalot as mx
from tests.authorship.authors import Authors
from tests.checks import AWKWARD, assert_presentable

pytestmark = pytest.mark.usefixtures("strict_floats")


@pytest.fixture(scope="module")
def references():
    return Authors(hands=3, contrast=0.07).references(works=4, units=6)


@pytest.fixture(scope="module")
def check(references):
    return mx.cross_validate(references, folds=12)


def test_whole_works_score_as_attribute_does_without_them(references, check):
    chances, truth = [], []
    for hand, works in references.items():
        for work in range(4):
            rest = references | {hand: works.drop(work)}
            found = mx.attribute(works.loc[work].sum(), rest, prior_joint=0, prior_other=0)
            chances.append(found.probabilities.iloc[:3].to_dict())
            truth.append(hand)
    chances, truth = pd.DataFrame(chances), pd.Series(truth)
    best = chances.idxmax(axis=1)
    np.testing.assert_allclose(check.at(np.inf).trials["probability"], chances.max(axis=1))
    assert 0 < check.accuracy == (best == truth).mean() < 1
    assert check.confusion.to_dict() == pd.crosstab(truth, best).to_dict()
    true, false = [], []
    for (_, row), author in zip(chances.iterrows(), truth, strict=True):
        for hand, p in row.items():
            factor = 2 * p / (1 - p)  # The prior odds are 1 to 2.
            (true if hand == author else false).append(factor)
    costs = [math.log2(1 + 1 / f) for f in true], [math.log2(1 + f) for f in false]
    assert check.cllr == pytest.approx(np.mean(costs[0]) / 2 + np.mean(costs[1]) / 2)


def test_a_passage_is_scored_without_the_rest_of_its_work(references, check):
    rest = references | {"A": references["A"].drop(0)}
    first = mx.attribute(references["A"].iloc[0], rest, prior_joint=0, prior_other=0)
    assert check.at(500).trials["probability"].iloc[0] == pytest.approx(first.probabilities.max())


def test_lengths_are_those_that_the_units_allow(references, check):
    frame = check.to_frame()
    assert frame["texts"].to_dict() == {500: 60, 1500: 24, 4000: 12, np.inf: 12}
    assert set(frame["works"]) == {12}
    assert frame.loc[500, "accuracy"] == check.at(500).accuracy
    assert set(mx.cross_validate(references, lengths=[1000]).trials["tokens"]) == {1000, 3000}
    whole = {hand: works.groupby("work").sum() for hand, works in references.items()}
    assert "count the works in units" in repr(mx.cross_validate(whole))


def test_reliability_covers_every_trial(check):
    bands, trials = check.reliability, check.trials
    assert bands["texts"].sum() == len(trials)
    assert bands["texts"] @ bands["accuracy"] == pytest.approx(trials["right"].sum())
    assert all(stated in band for band, stated in bands["stated"].items())


def test_a_hand_with_one_work_is_a_rival_only(references):
    hands = {AWKWARD: references["A"].loc[[0]], ("B", 1): references["B"], "C": references["C"]}
    found = mx.cross_validate(hands, folds=2)
    assert found.confusion.sum(axis=1).tolist() == [0, 4, 4]
    assert "Rivals only" in repr(found)
    assert_presentable(found)


def test_workers_change_nothing(references, check):
    from joblib import parallel_config

    with parallel_config("threading"):
        assert mx.cross_validate(references, folds=12, n_jobs=2).trials.equals(check.trials)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda r: mx.cross_validate({"A": r["A"]}), "two hands or more"),
        (lambda r: mx.cross_validate({h: w.loc[0] for h, w in r.items()}), "No hand has two"),
        (lambda r: mx.cross_validate(r, lengths=[50]), "No run of units has about 50"),
        (lambda r: mx.cross_validate(r, lengths=500), "must be a list"),
        (lambda r: mx.cross_validate(r, folds=1), "2 or more"),
        (lambda r: mx.cross_validate(r).at(7), "Choose from 500"),
    ],
)
def test_bad_input(references, call, message):
    with pytest.raises(ValueError, match=message):
        call(references)
