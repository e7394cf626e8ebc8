import numpy as np
import pandas as pd
import pytest

from mixalot.common.counts import as_table
from mixalot.datasets.bibles import WITNESSES, bible, bible_books, pentateuch

UNITS = ["chapter", "verse", "block", "book"]


def test_isaiah_has_its_published_size_and_is_indexed_by_chapter():
    isaiah = bible("Isaiah")
    assert (isaiah.to_numpy().sum(), isaiah.shape[1]) == (11_637, 98)
    assert isaiah.index.tolist() == list(range(1, 67))
    assert isaiah.loc[40:66].index[0] == 40


def test_the_scroll_lacks_one_verse_of_the_codex():
    scroll = bible("Isaiah", witness="scroll", unit="verse")
    assert scroll.shape[1] == 119
    assert bible("Isaiah", unit="verse").index.difference(scroll.index).tolist() == [(2, 10)]


@pytest.mark.parametrize(
    ("book", "witness", "verse", "expected"),
    [
        ("Genesis", None, (1, 1), {"ב (in)": 1, "את (H853)": 2, "ה (the)": 2, "ו (and)": 1}),
        ("Genesis", "septuagint", (1, 1), {"ἐν": 1, "ὁ": 3, "καί": 1}),
        ("John", None, (1, 1), {"ἐν": 1, "ὁ": 4, "καί": 2, "πρός": 1}),
        ("John", "sinaiticus", (1, 1), {"ἐν": 1, "ὁ": 4, "καί": 2, "πρός": 1}),
    ],
)
def test_well_known_verses(book, witness, verse, expected):
    counts = bible(book, witness=witness, unit="verse").loc[verse]
    assert counts[counts > 0].to_dict() == expected


def test_the_editions_are_whole():
    assert len(bible(witness="leningrad")) == 929
    assert len(bible(witness="leningrad", unit="verse")) == 23_213
    assert len(bible(witness="sblgnt", unit="verse")) == 7_927
    assert bible(unit="book").index.equals(bible_books().index)
    assert bible_books()["testament"].value_counts().tolist() == [39, 27]


def test_the_aramaic_article_is_one_category_and_not_its_noun():
    articles = bible(witness="leningrad", unit="book")["א (Aramaic article)"]
    assert set(articles.index[articles > 0]) == {"Jeremiah", "Daniel", "Ezra"}


@pytest.mark.parametrize("witness", WITNESSES)
def test_every_unit_adds_up_to_the_same_books(witness):
    books = bible(witness=witness, unit="book")
    assert books.index.tolist() == list(WITNESSES[witness])
    assert books.sum().min() > 0
    for unit in UNITS:
        table = as_table(bible(witness=witness, unit=unit), "counts").by_work()
        assert table.rows.equals(books.index)
        assert table.words.equals(books.columns)
        np.testing.assert_array_equal(table.values, books)


@pytest.mark.parametrize("unit", UNITS)
def test_one_book_is_one_work(unit):
    assert len(as_table(bible("Ruth", unit=unit), "counts").works()[1]) == 1


@pytest.mark.parametrize("unit", ["chapter", "verse", "block"])
def test_books_come_in_the_order_asked_and_keep_their_counts(unit):
    names = ["Ruth", "Mark", "Genesis"]
    counts = bible(names, unit=unit)
    assert counts.index.unique("work").tolist() == names
    for name in names:
        alone = bible(name, unit=unit)
        pd.testing.assert_frame_equal(counts.loc[name][alone.columns], alone)
        assert counts.loc[name].to_numpy().sum() == alone.to_numpy().sum()


def test_leading_levels_select_without_a_warning():
    assert len(bible(["Ruth", "Genesis"], unit="verse").loc["Genesis", 1]) == 31


def test_sinaiticus_follows_the_critical_text_closely():
    codex, critical = (bible(witness=w, unit="book") for w in ("sinaiticus", "sblgnt"))
    assert (codex.sum(axis=1) / critical.sum(axis=1)).between(0.98, 1.07).all()
    unambiguous = ["δέ", "γάρ", "ἐν", "ἐπί", "ἐγώ", "σύ"]
    np.testing.assert_allclose(codex[unambiguous].sum(), critical[unambiguous].sum(), rtol=0.02)


def test_the_septuagint_is_divided_as_the_hebrew_books():
    chapters = bible(["Ezra", "Nehemiah", "Proverbs", "Lamentations"], witness="septuagint").index
    assert chapters.equals(bible(["Ezra", "Nehemiah", "Proverbs", "Lamentations"]).index)


@pytest.mark.parametrize("source_map", ["friedman", "wikiversity"])
def test_a_source_map_divides_the_chapters_and_loses_nothing(source_map):
    chapters = pentateuch(source_map).groupby(["work", "chapter"], sort=False).sum()
    torah = bible(chapters.index.unique("work"))
    assert len(torah) == 187
    np.testing.assert_array_equal(chapters[torah.columns], torah)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: bible("Isiah"), "'Isiah' is unknown. Choose from 'Genesis'"),
        (lambda: bible(23), "books=23 is unknown"),
        (lambda: bible([]), "at least one book"),
        (lambda: bible(["Ruth", "Ruth"]), "each book once"),
        (lambda: bible("Ruth", witness="scroll"), "choose from 'leningrad', 'septuagint'"),
        (lambda: bible("Ruth", witness="aleppo"), "witness='aleppo' is unknown"),
        (lambda: bible("Ruth", unit="page"), "unit='page' is unknown"),
        (lambda: pentateuch("wellhausen"), "Choose from 'friedman', 'wikiversity'"),
    ],
)
def test_bad_requests_are_explained(call, message):
    with pytest.raises(ValueError, match=message):
        call()
