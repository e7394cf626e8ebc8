"""The tables for Paul's letters, and the findings that the manual reports from them."""

import pauline as study
import pytest

import mixalot as mx


@pytest.mark.parametrize("feature", [*study.FEATURES, "greek-prose"])
def test_each_table_holds_the_27_books(feature):
    works = mx.datasets.paul(feature).index.droplevel("unit").unique()
    julian = {} if feature in ("parts-of-speech", "tag-pairs") else {"Julian": 73}
    expected = {"Paul": 7, "disputed": 7, "other": 13} | julian
    assert works.get_level_values("author").value_counts().to_dict() == expected


def test_every_word_has_a_part_of_speech_and_no_unit_is_short_enough_to_read():
    words = mx.datasets.paul("parts-of-speech").sum(axis=1)
    assert words.sum() == 137_554
    assert words.min() == 200


def test_the_letters_meet_the_greek_population_in_spelling():
    counts, words = mx.datasets.paul("greek-prose"), mx.datasets.population("greek-prose").words
    assert tuple(counts.columns) == words
    # An accent or an elision written otherwise would leave a common word with no count.
    totals = counts.loc["Paul"].sum()
    assert totals[list(words[:30])].min() > 0
    assert totals[["ἀλλ", "δι", "κατ"]].min() > 10


def test_function_words_tell_the_gospels_from_the_undisputed_letters():
    factors = study.factors()["function words"]
    assert factors["other"][["Matthew", "Mark", "Luke", "John"]].max() < 0 < factors["Paul"].min()
