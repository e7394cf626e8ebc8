"""The tables for Paul's letters, and the findings that the manual reports from them."""

import runpy
from pathlib import Path

import pytest

import mixalot as mx

FEATURES = ["function-words", "parts-of-speech", "tag-pairs", "trigrams"]


@pytest.fixture(scope="module")
def study():
    return runpy.run_path(str(Path(__file__).parent.parent / "examples" / "pauline.py"))


@pytest.mark.parametrize("feature", FEATURES)
def test_each_table_holds_the_27_books(feature):
    works = mx.datasets.paul(feature).index.droplevel("unit").unique()
    julian = {"Julian": 73} if feature in ("function-words", "trigrams") else {}
    expected = {"Paul": 7, "disputed": 7, "other": 13} | julian
    assert works.get_level_values("author").value_counts().to_dict() == expected


def test_every_word_has_a_part_of_speech_and_no_unit_is_short_enough_to_read():
    words = mx.datasets.paul("parts-of-speech").sum(axis=1)
    assert words.sum() == 137_554
    assert words.min() == 200


def test_the_usual_clusters_set_julian_apart(study):
    for _, _, groups in study["usual_clusters"]("function-words"):
        assert sorted(group.count("Julian") for group in groups)[-2:] == [0, 7]


@pytest.mark.parametrize("feature", FEATURES)
def test_ephesians_and_colossians_share_a_profile(study, feature):
    assert mx.group(study["letters"](feature)).together.loc["Ephesians", "Colossians"] > 0.9


def test_the_gospels_are_told_from_paul_and_james_is_not(study):
    pvalues = study["verified"]("function-words", ["other"])["pvalue"]
    assert pvalues[["Matthew", "Mark", "Luke", "John"]].max() < 0.05 < pvalues["James"]


def test_function_words_reject_no_letter_and_leave_the_short_ones_unresolved(study):
    tested = study["verified"]("function-words")
    assert tested["n_works"].tolist() == [6] * 7 + [7] * 7
    assert tested["pvalue"].min() > 0.05
    verdicts = study["with_power"]("function-words", tested)["verdict"]
    assert verdicts.index[verdicts == "none found"].tolist() == [
        "Ephesians",
        "Colossians",
        "Hebrews",
    ]
