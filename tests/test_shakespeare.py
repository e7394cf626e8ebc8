"""The findings that the manual reports from the Shakespeare study, and its rule for classing."""

import runpy
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

import mixalot as mx

LEAR = ("Shakespeare", "King Lear")


@pytest.fixture(scope="module")
def study():
    path = Path(__file__).parent.parent / "examples" / "shakespeare.py"
    return SimpleNamespace(**runpy.run_path(str(path)))


@pytest.mark.parametrize("model", ["fixed", "calibrated"])
def test_a_play_is_never_among_its_own_references(study, model):
    late = study.references(LEAR, "Fletcher", model)["Shakespeare"].index.unique("work")
    assert len(late) == 6
    assert "King Lear" not in late
    assert (mx.datasets.play_years()["Shakespeare"][late] > 1602).all()
    marlowe = study.references(study.EDWARD_II, "Marlowe", model)["Marlowe"].index.unique("work")
    assert marlowe.tolist() == ["Tamburlaine", "The Jew of Malta", "The Massacre at Paris"]


def test_the_ceiling_is_the_librarys_and_no_play_sets_its_own(study):
    table = study.gains("Fletcher", "late", "fixed")
    ceiling = mx.ceiling(study.references(study.HENRY_VIII, "Fletcher", "fixed"))
    assert table.loc["disputed", "ceiling"].tolist() == pytest.approx([ceiling.log10_gain] * 7)
    solo = ceiling.to_frame()["log10_gain"].nlargest(2)
    assert table.loc[("Shakespeare", solo.index[0]), "ceiling"] == pytest.approx(solo.iloc[1])


@pytest.mark.parametrize(
    ("play", "gain", "ceiling", "expected"),
    [
        (("disputed", "Henry VIII"), 120, 4, "help"),
        (LEAR, 120, 4, "unresolved"),  # No act is decisive.
        (LEAR, -2, 0, "none"),
        (LEAR, -2, 500, "unresolved"),  # No planted fifth could clear this ceiling.
        (("disputed", "Henry VIII"), 5, 4, "unresolved"),  # An act is decisive.
    ],
)
def test_the_classes(study, play, gain, ceiling, expected):
    row = {"gain": gain, "ceiling": ceiling, "excess": gain - ceiling}
    by_rival = pd.DataFrame(row, index=["Fletcher"])
    assert study.classify(play, by_rival, "fixed", draws=5)["class"] == expected


@pytest.mark.parametrize("model", ["fixed", "hierarchical"])
def test_the_edition_decides_between_fletcher_and_middleton(study, model):
    def lead(edition):
        fletcher, middleton = (
            study.whole(study.HENRY_VIII, rival, model, edition)["gain"]
            for rival in ("Fletcher", "Middleton")
        )
        return fletcher - middleton

    assert lead("folger") < -2 < 2 < min(lead("playshakespeare"), lead("vep"))


def test_ye_is_the_word_responsible(study):
    words = study.deciding_words()["lead"]
    assert words.index[:2].tolist() == ["ye", "you"]
    assert words["ye"] < -80
    assert words.iloc[2:].abs().max() < 1


def test_edward_ii_gains_as_much_as_henry_vi_until_rates_may_scatter(study):
    plays = [*study.HENRY_VI, study.EDWARD_II]
    fixed, scattered = (
        pd.DataFrame([study.henry_vi(play, model) for play in plays], [work for _, work in plays])
        for model in ("fixed", "hierarchical")
    )
    assert fixed["gain"].idxmax() == scattered["gain"].idxmin() == "Edward II"
    assert min(fixed["Marlowe over Kyd"].min(), scattered["Marlowe over Kyd"].min()) > 2


def test_the_two_noble_kinsmen_opens_and_closes_with_shakespeare(study):
    shakespeare = study.traced(study.KINSMEN).probabilities["Shakespeare"]
    assert np.all(shakespeare[["1.1", "1.2", "1.3", "3.1", "5.1", "5.3", "5.4"]] > 0.9)
    assert np.all(shakespeare[["2.2", "3.6", "4.1", "5.2"]] < 0.1)
