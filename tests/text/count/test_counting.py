import re
import unicodedata
from collections import Counter

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import mixalot as mx
from mixalot.core import limits
from mixalot.text.count import counting, tallies

sentences = st.lists(st.sampled_from(["a", "by", "the", "é", "don't"]), min_size=3, max_size=30)


def row(text, *args, **options):
    return mx.count({"t": text}, *args, **options).loc["t"].to_dict()


@given(st.lists(sentences, min_size=1, max_size=3), st.integers(1, 8), st.integers(1, 3))
def test_units_and_ngrams_equal_a_plain_count(texts, size, n):
    expected = Counter(
        (t, i // size + 1, " ".join(words[i : i + n]))
        for t, words in enumerate(texts)
        for i in range(len(words) - n + 1)
    )
    for form in (texts, [", ".join(words).upper() for words in texts]):
        counts = mx.count(form, size=size, ngram=n)
        assert {key: value for key, value in counts.stack().items() if value} == expected
        listed = counts.columns[::-1]
        assert mx.count(form, listed, size=size, ngram=n).equals(counts[listed])


@given(sentences, st.integers(1, 4), st.sampled_from(["characters", "letters"]))
def test_character_ngrams_equal_a_plain_count(words, n, feature):
    line = (" " if feature == "characters" else "").join([*words, "end"])
    line = line.replace("'", "") if feature == "letters" else line
    expected = Counter(line[i : i + n] for i in range(len(line) - n + 1))
    text = " -- ".join([*words, "End."])
    assert row(text, feature=feature, ngram=n) == expected
    assert row(text, list(expected), feature=feature, ngram=n) == expected


def test_long_ngrams_do_not_overflow():
    tokens = list(range(5000)) * 2
    counts = mx.count([tokens], ngram=12).loc[0]
    assert counts.value_counts().to_dict() == {2: 4989, 1: 11}


def test_ties_do_not_depend_on_the_order_of_texts():
    texts = ["z z y b", "c a y"]
    assert list(mx.count(texts, 3)) == list(mx.count(texts[::-1], 3)) == ["y", "z", "a"]
    assert mx.count(texts, 99).shape == (2, 5)


def test_list_entries_are_folded_but_keep_their_spelling():
    assert row("the THE καί", ["The", "καὶ", "the", "καί"]) == {"The": 2, "καὶ": 1}
    assert row("l’eau, qu'il", ["l'", "il"]) == {"l'": 1, "il": 1}
    assert row("ἡ ἤ", ["ἡ", "ἤ"], strip_accents=True) == {"ἡ": 2}


def test_the_columns_of_one_table_count_another():
    first = mx.count(["the other one"], 1, other=True)
    for words in (first.columns, np.array(first.columns), iter(first.columns)):
        assert row("one other or more", words) == {"one": 1, "(other)": 3}


def test_a_text_in_another_language_has_no_other_words_to_be_scored_on():
    texts = {"english": "the mill " * 100, "greek": "καὶ λόγος " * 100}
    with pytest.warns(UserWarning, match="'greek': its counts are zero"):
        counts = mx.count(texts, ["the"], size=100, other=True)
    assert counts["(other)"].tolist() == [50, 50, 0, 0]


def test_to_lack_a_rare_marker_is_evidence():
    texts = {"with": "upon " + "the mill " * 100, "without": "the mill " * 300}
    with pytest.warns(UserWarning, match=r"'without': all its words count as '\(other\)'"):
        assert mx.count(texts, ["upon"], other=True)["(other)"].tolist() == [200, 600]


def test_unspaced_script_gains_no_spaces():
    pairs = row("我来了。我来 a b", feature="characters", ngram=2)
    assert pairs == {"我来": 2, "来了": 1, "了我": 1, "来a": 1, "a ": 1, " b": 1}
    units = mx.count(["我来了我"], ["我来", "了我"], feature="characters", ngram=2, size=2)
    assert units.to_numpy().tolist() == [[1, 0], [0, 1]]


def test_tagged_pairs_are_tokens():
    assert row([("the", "DET"), ("can", "N")], [("the", "DET")]) == {("the", "DET"): 1}


def test_the_longest_phrase_takes_its_words():
    words = ["as", "as well", "as well as", "to-day"]
    counts = row("As well as you; as well to-day as ever as", words, other=True)
    assert counts == {"as": 2, "as well": 1, "as well as": 1, "to-day": 1, "(other)": 2}
    assert row("我们和我", ["我", "我们"]) == {"我": 1, "我们": 1}


@pytest.mark.parametrize(
    ("remainder", "sizes"), [("keep", [3, 3, 1]), ("join", [3, 4]), ("drop", [3, 3])]
)
def test_remainder(remainder, sizes):
    counts = mx.count(["a b " * 3 + "a"], ["a"], size=3, remainder=remainder, other=True)
    assert counts.sum(axis=1).tolist() == sizes


def test_a_text_dropped_whole_is_named():
    with pytest.warns(UserWarning, match="Shorter than size=2.*'short'"):
        counts = mx.count({"short": "a", "long": "a a"}, size=2, remainder="drop")
    assert counts.index.tolist() == [("long", 1)]


def test_headings():
    text = "Chapter 1 \r\nthe chapter\r\nChapter 2\r\nChapter 3\r\nthe the"
    counts = mx.count({"a": text, "b": "the\n" + text}, ["the", "chapter"], heading=r"^(Ch\w+) \d$")
    assert counts.loc["a"].to_numpy().tolist() == [[1, 1], [0, 0], [2, 0]]
    assert counts.loc["b", "the"].to_dict() == {0: 1, 1: 1, 2: 0, 3: 2}
    with pytest.warns(UserWarning, match="matches nowhere in 'a'"):
        mx.count({"a": text}, heading=re.compile("ACT"))


@pytest.mark.parametrize("form", ["NFC", "NFD"])
@pytest.mark.parametrize("given_as", [str, re.compile])
def test_headings_are_found_in_any_encoding(form, given_as):
    text = "SCÈNE 1\ra\rSCE\u0300NE 2\xa0\na a\n\fSCÈNE 3\na a a"
    heading = given_as(unicodedata.normalize(form, r"^SCÈNE \d$"))
    assert mx.count([text], ["a"], heading=heading)["a"].tolist() == [1, 2, 3]


def test_lengths():
    assert row("यह है।वह गया था॥", feature="sentence-lengths") == {2: 1, 3: 1}
    assert row("I don't, ἐγὼ में", feature="word-lengths") == {1: 2, 3: 1, 4: 1}
    text = 'Mr. J. Hale came. "Did he?" she asked; so did I. Yes!\nτί ἐστιν; οὐδέν. 好。很好。'
    assert row(text, feature="sentence-lengths") == {1: 3, 2: 2, 4: 1, 7: 1}
    assert row(text, [2, 9], feature="sentence-lengths", other=True) == {2: 2, 9: 0, "(other)": 5}
    assert row("σός", feature="letters") == {"σ": 2, "ό": 1}


def test_own_tokens_are_folded_and_never_split():
    tokens = ["NOUN", "5921 a", ",", "The", "the", "καὶ", "καί"]
    assert row(tokens) == {"the": 2, "καί": 2, "NOUN": 1, "5921 a": 1, ",": 1}
    assert row(["Vp", "VP"], fold=False) == {"VP": 1, "Vp": 1}
    assert row(["DET", "NOUN"], [("DET", "NOUN"), "NOUN DET"], ngram=2) == {
        ("DET", "NOUN"): 1,
        "NOUN DET": 0,
    }


@pytest.mark.parametrize("size", [None, 2])
def test_a_text_with_no_listed_word_is_named(size):
    with pytest.warns(UserWarning, match="'empty', 'German'") as caught:
        counts = mx.count({"empty": "", "German": "der Hund", "ok": "x y the"}, ["the"], size=size)
    assert caught[0].filename == __file__
    assert counts.groupby("work", sort=False).sum()["the"].tolist() == [0, 0, 1]


def test_rows_keep_their_order_and_take_loc():
    labels = [("Z", "b"), ("Z", "a"), ("A", "c")]
    units = mx.count(dict.fromkeys(labels, "a b c"), size=2)
    assert units.index.names == ["author", "work", "unit"]
    assert units.index.droplevel("unit").unique().tolist() == labels
    assert units.loc["Z", "a"].index.tolist() == [1, 2]


@pytest.mark.parametrize("name", [None, "title"])
def test_units_of_many_texts_are_many_works(name):
    texts = pd.Series({"x": "a", "y": "a"}).rename_axis(name)
    assert mx.count(texts, size=1).index.names == ["work", "unit"]
    assert texts.index.name == name


@pytest.mark.parametrize(
    ("texts", "options", "message"),
    [
        ("one text", {}, "read_corpus"),
        ({}, {}, "texts is empty"),
        (pd.Series(["a", None]), {}, "Text 1 is a"),
        (["a", ["a"]], {}, "one is a string"),
        (["1 2"], {}, "nothing to count"),
        (["a"], {"words": "list.txt"}, "wordlists.read"),
        (["a"], {"words": []}, "words is empty"),
        (["a"], {"words": 0}, "whole number"),
        (["a"], {"words": ["a", "1787"]}, "cannot occur.*'1787'"),
        (["a"], {"words": ["1st", "th*", "&c"]}, r"cannot occur.*'1st', 'th\*', '&c'"),
        (["a"], {"words": ["a", None]}, "cannot occur.*None"),
        (["a"], {"words": ["a"], "ngram": 2}, "cannot occur"),
        (["a"], {"words": ["a"], "feature": "word-lengths"}, "cannot occur"),
        (["a"], {"size": 1, "heading": "x"}, "not both"),
        (["a"], {"heading": "("}, "regular expression"),
        (["a"], {"feature": "tags"}, "Choose from"),
        (["a"], {"fold": False}, "own tokens"),
        (["a"], {"ngram": 999}, "limit"),
        (["a"], {"remainder": "drop"}, "Pass size="),
        ([["a"]], {"fold": False, "turkish": True}, "as spelt"),
        (["a"], {"culling": 50}, "from 0 to 1"),
        (["a", "b"], {"culling": 1}, "Lower culling"),
        (["a", "b"], {"culling": 1, "words": ["a"]}, "Lower culling"),
        ([["a"]], {"heading": "x"}, "running text"),
        (pd.Series(["a", "b"], ["x", "x"]), {"size": 1}, "label of its own"),
    ],
)
def test_bad_input(texts, options, message):
    with pytest.raises((TypeError, ValueError), match=message):
        mx.count(texts, **options)


@pytest.mark.parametrize(
    ("texts", "options", "message"),
    [
        ([list(range(300))], {"size": 1}, "table of counts.*fewer words"),
        ([list(range(1000))] * 9, {}, "running tallies"),
        (["我们的" * 2000], {}, "one text"),
        (["我们的" * 500], {"feature": "letters"}, "one text"),
        ([["a"] * 3000], {}, "one text"),
    ],
)
def test_work_past_the_memory_budget_is_refused(monkeypatch, texts, options, message):
    monkeypatch.setattr(limits, "MAX_ARRAY_BYTES", 80_000)
    monkeypatch.setattr(counting, "PART", 1)
    with pytest.raises(mx.LimitError, match=message):
        mx.count(texts, **options)


def test_a_table_too_large_for_the_budget_takes_smaller_cells(monkeypatch):
    usual = mx.count(["a b a c"], size=2)
    monkeypatch.setattr(counting, "MAX_ARRAY_BYTES", 40)
    pd.testing.assert_frame_equal(mx.count(["a b a c"], size=2), usual.astype("int32"))


@given(st.lists(sentences, min_size=1, max_size=5), st.sampled_from([0.2, 0.5, 0.6, 1]))
def test_culling_equals_a_plain_count_of_the_texts_that_use_each_word(texts, share):
    texts = [[*text[:3], "end"] for text in texts]
    every = mx.count(texts, size=2)
    kept = [w for w in every if sum(w in text for text in texts) / len(texts) >= share]
    assert mx.count(texts, size=2, culling=share).equals(every[kept])
    assert mx.count(texts, every.columns, size=2, culling=share).equals(every[kept])


def test_frequent_words_are_chosen_after_culling():
    counts = mx.count(["Emma Emma Emma of of the", "the of a"], 2, culling=1, other=True)
    assert counts.to_dict("list") == {"of": [2, 1], "the": [1, 1], "(other)": [3, 1]}


def test_turkish_lists_tokens_and_headings():
    assert row("IŞIK ışık İki", ["Işık", "iki"], turkish=True) == {"Işık": 2, "iki": 1}
    assert row(["Işık", "ışık"], turkish=True) == {"ışık": 2}
    assert len(mx.count(["I\nbir\nII\niki"], heading="^I+$", turkish=True)) == 2


def test_stylos_word_lists(tmp_path):
    (path := tmp_path / "wordlist.txt").write_text("# stylo\nthe\ndon^t\nit^s\nto^day\n")
    assert row("Don’t to-day", mx.wordlists.read(path)) == {
        "the": 0, "don't": 1, "it's": 0, "to-day": 1,
    }  # fmt: skip
    assert row("don't", ["don^t"]) == {"don^t": 1}
    for lines in ("o f   t h e  \n  t h e   m i\n", "o f   t h e\r\n  t h e   m i"):
        path.write_text(lines)
        found = row("of the mill", mx.wordlists.read(path), feature="characters", ngram=7)
        assert found == {"of the ": 1, " the mi": 1}


@pytest.mark.parametrize("feature", ["words", "characters", "letters", "sentence-lengths"])
@pytest.mark.parametrize("cut", [{}, {"size": 2, "remainder": "drop"}, {"heading": "X"}])
def test_texts_counted_together_do_not_touch(monkeypatch, feature, cut):
    texts = ["A b. C X d. E", "X B c. D. A. X", "Ab. Cd. E X f g. H"]
    texts = [text.replace(".", "!") for text in texts]
    together = mx.count(texts, feature=feature, ngram=2, **cut)
    monkeypatch.setattr(counting, "_BATCH_CHARACTERS", 1)
    monkeypatch.setattr(tallies, "PART", 3)
    pd.testing.assert_frame_equal(mx.count(texts, feature=feature, ngram=2, **cut), together)
