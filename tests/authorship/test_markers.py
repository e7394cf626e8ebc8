import numpy as np
import pytest

import mixalot as mx
from tests.authorship.authors import WORDS, Authors
from tests.checks import AWKWARD, assert_presentable

pytestmark = pytest.mark.usefixtures("strict_floats")


def test_intervals_cover_the_true_ratios():
    covered = []
    for seed in range(15):
        authors = Authors(seed=seed)
        words = mx.marker_words(authors.references(), "A", "B").to_frame().loc[WORDS]
        first, second = authors.rates / authors.rates.sum(axis=1, keepdims=True)
        covered += list((words["lower"] < first / second) & (first / second < words["upper"]))
    assert 0.85 < np.mean(covered) < 0.96


def test_the_federalists_known_markers_lead():
    papers = mx.datasets.federalist("most-frequent")
    hands = {hand: papers.loc[hand] for hand in ("Hamilton", "Madison")}
    words = mx.marker_words(hands, "Hamilton", "Madison").to_frame()
    assert {"upon", "there", "to"} <= set(words.index[:5])
    assert {"on", "by"} <= set(words.index[-5:])
    used = [sum(n > 0 for n in hands[hand]["upon"]) for hand in hands]
    assert words.loc["upon", "zeta"] == pytest.approx(used[0] / 51 + (14 - used[1]) / 14)
    madison = hands["Madison"].sum()
    assert words.loc["on", "rate_against"] == pytest.approx(1000 * madison["on"] / madison.sum())


def test_the_sides_swap_and_the_probability_matches_the_interval():
    hands = Authors().references()
    ab, ba = (mx.marker_words(hands, *sides, confidence=0.5).to_frame() for sides in ("AB", "BA"))
    np.testing.assert_allclose(ab["lower"], 1 / ba["upper"][::-1])
    assert (ab["lower"] > 1).equals(ab["probability"] > 0.75)
    assert (ab["upper"] < 1).equals(ab["probability"] < 0.25)


def test_a_word_that_fills_one_work_is_a_weaker_marker_than_a_habit():
    hands = {hand: works.assign(topic=1, habit=1) for hand, works in Authors().references().items()}
    hands["A"]["habit"] = 6
    hands["A"].loc[0, "topic"] = 31
    words = mx.marker_words(hands, "A", "B").to_frame()
    assert words.loc["topic", "rate"] == words.loc["habit", "rate"]
    assert words.loc["topic", "lower"] < words.loc["habit", "lower"] / 1.5


def test_one_hand_against_the_population():
    fletcher = {"Fletcher": mx.datasets.plays().loc["Fletcher"]}
    found = mx.marker_words(fletcher, "Fletcher", population="english-drama")
    assert found.to_frame().loc["ye", "lower"] > 3
    assert found.to_frame()["zeta"].isna().all()
    assert "Zeta" not in repr(found)
    assert_presentable(found)


def test_labels_stay_text_and_uneven_rows_are_named():
    a, b = (
        w.rename(columns={"w0": AWKWARD, "w1": "(other)"}) for w in Authors().references().values()
    )
    found = mx.marker_words({AWKWARD: a, "B": b.groupby("work").sum()}, AWKWARD, "B")
    assert "tilts Zeta" in repr(found)
    assert "(other)" not in found.to_frame().index
    assert_presentable(found)


@pytest.mark.parametrize(
    ("sides", "message"), [("A", "no rates of its own"), ("AA", "two hands"), ("AZ", "unknown")]
)
def test_bad_input(sides, message):
    with pytest.raises(ValueError, match=message):
        mx.marker_words(Authors().references(), *sides)
