from functools import partial

import numpy as np
import pandas as pd
import pytest

import mixalot as mx
from mixalot.authorship.stabilities import _renamed
from tests.authorship.authors import Authors
from tests.checks import AWKWARD, assert_presentable

pytestmark = pytest.mark.usefixtures("strict_floats")

AUTHORS = Authors(contrast=0.6)
HANDS, TEXT = AUTHORS.references(), AUTHORS.text([2000, 0])
UNITS = AUTHORS.units([0, 0, 0, 1, 1, 1], 2000).rename({0: AWKWARD * 3})


@pytest.mark.parametrize(
    ("question", "arguments", "answers"),
    [
        (mx.attribute, [TEXT, HANDS], ["A"]),
        (mx.attribution_table, [UNITS, HANDS], list("AAABBB")),
        (mx.verify, [TEXT, HANDS["B"]], ["another author"]),
        (mx.trace, [UNITS, HANDS], list("AAABBB")),
        (mx.segment, [UNITS], ["segment 1"] * 3 + ["segment 2"] * 3),
        (mx.group, [UNITS], ["group 1"] * 3 + ["group 2"] * 3),
        (mx.compare, [UNITS.iloc[[0]], UNITS.iloc[1:]], ["one author"] * 2 + ["two authors"] * 3),
    ],
    ids=lambda value: getattr(value, "__name__", ""),
)
def test_a_plain_case_holds_under_every_question(question, arguments, answers):
    found = mx.stability(question, *arguments, sizes=[40, 30])
    assert found.to_frame().to_dict("list") == {30: answers, 40: answers}
    assert found.holds
    assert "The verdict holds" in repr(found)
    assert repr(found.results[40]) == repr(question(*arguments))
    assert_presentable(found)


def test_each_size_keeps_the_commonest_words_matched_by_label():
    found = mx.stability(mx.attribute, TEXT[::-1], references=HANDS, prior_other=0.5, sizes=[5, 9])
    top = (TEXT + HANDS["A"].sum() + HANDS["B"].sum()).nlargest(5).index
    by_hand = mx.attribute(TEXT[top], {h: w[top] for h, w in HANDS.items()}, prior_other=0.5)
    np.testing.assert_allclose(found.results[5].probabilities, by_hand.probabilities)
    assert found.probabilities.loc[0, 5] == pytest.approx(by_hand.probabilities.max())


def test_a_reversal_is_reported():
    def works(first, rest):
        return np.random.default_rng(0).poisson([*first, *rest * 20], (6, 42))

    hands = {"A": works([900, 500], [150, 50]), "B": works([500, 900], [50, 150])}
    texts = works([900, 500], [50, 150])[:4] + 1
    found = mx.stability(
        mx.attribution_table, texts, hands, sizes=[2, 42], prior_joint=0, prior_other=0
    )
    assert found.to_frame().loc[0].tolist() == ["A", "B"]
    assert not found.holds
    assert "The verdict changes for 4 texts" in repr(found)
    assert_presentable(found)


def test_sizes_count_the_words_that_the_population_knows():
    plays = mx.datasets.plays().loc[["Marlowe", "Jonson"]].assign(zzz=5000)
    found = mx.stability(mx.compare, plays, population="english-drama")
    known = plays.columns.isin(mx.datasets.population("english-drama").words).sum()
    assert list(found.results) == [50, 100, 200, known]
    assert len(found.to_frame()) == len(plays) * (len(plays) - 1) / 2


def test_dropped_words_join_the_rest_and_places_are_kept():
    text = "the of a to in it " * 200 + "it it in to the by " * 200
    found = mx.stability(mx.segment, mx.count([text], 6, size=300, other=True), sizes=[4, 6])
    for result in found.results.values():
        assert result.best(2)[["tokens", "first_word"]].to_numpy().tolist() == [
            [1200, 1],
            [1200, 1201],
        ]


@pytest.mark.parametrize("question", [mx.segment, mx.group])
@pytest.mark.parametrize("form", [list, lambda alpha: alpha[::-1], dict])
def test_an_alpha_for_each_word_is_cut_down_with_the_words(question, form):
    alpha, options = pd.Series(np.arange(1, 41) / 10, UNITS.columns), {"model": "independent"}
    found = mx.stability(question, UNITS, alpha=form(alpha), sizes=[5, 40], **options)
    top = UNITS.sum().nlargest(5).index
    by_hand = question(UNITS[top], alpha=alpha[top], **options)
    assert found.results[5].evidence.exact() == by_hand.evidence.exact()


def test_the_alpha_of_dropped_words_joins_the_rest():
    units = pd.DataFrame([[9, 7, 1, 4], [6, 9, 2, 3]], columns=["a", "b", "c", "(other)"])
    found = mx.stability(mx.segment, units, alpha=[1, 2, 3, 4], model="independent", sizes=[2, 3])
    by_hand = mx.segment([[9, 7, 5], [6, 9, 5]], alpha=[1, 2, 7], model="independent")
    assert found.results[2].evidence.exact() == by_hand.evidence.exact()


def test_numbered_names_are_matched_and_real_ones_are_not():
    def renamed(answers, listed):
        return "".join(_renamed(pd.Series(list(answers)), pd.Series(list("1122AB")), listed))

    assert renamed("2211BA", ["A", "B"]) == "1122BA"
    assert renamed("3312BA", []) in ("1132AB", "1123AB")


def test_an_empty_unit_has_no_answer():
    with pytest.warns(UserWarning, match="No listed word"):
        found = mx.stability(mx.trace, UNITS.mul([1, 0, 1, 1, 1, 1], axis=0), HANDS)
    assert found.to_frame().iloc[1].isna().all()
    assert found.holds
    assert_presentable(found)


def test_bad_input():
    for question in ("attribute", mx.blend):
        with pytest.raises(ValueError, match="one of the functions attribute"):
            mx.stability(question, TEXT, HANDS)
    for sizes in ([10], 10, [10, 41]):
        with pytest.raises(ValueError, match="none above the 40 words"):
            mx.stability(mx.segment, UNITS, sizes=sizes)
    with pytest.raises(TypeError, match="alpha"):
        mx.stability(mx.attribute, TEXT, HANDS, alpha=1)
    with pytest.raises(TypeError, match="must map each hand"):
        mx.stability(mx.attribute, TEXT, {})
    for call in mx.verify, partial(mx.stability, mx.verify):
        with pytest.raises(ValueError, match="one author's table"):
            call(TEXT, HANDS)


def test_a_warning_points_at_the_users_line():
    papers = mx.datasets.federalist()
    references = {hand: papers.loc[hand] for hand in ("Hamilton", "Madison")}
    with pytest.warns(UserWarning, match="Among the references") as caught:
        mx.stability(mx.attribution_table, references["Madison"][:1], references, sizes=[50, 70])
    assert {warning.filename for warning in caught} == {__file__}
