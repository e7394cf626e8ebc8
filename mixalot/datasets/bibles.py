"""Function words of the Bible, on five witnesses."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from mixalot.common.arguments import one_of
from mixalot.common.counts import quoted
from mixalot.datasets.storage import TABLES, load_table, selectable

# The Hebrew canon in its own order, then the New Testament.
_CANON = pd.read_csv(TABLES / "bible-books.csv", index_col="work")
BOOKS = tuple(_CANON.index)
HEBREW_BIBLE = tuple(_CANON.index[_CANON["testament"] == "Hebrew Bible"])
NEW_TESTAMENT = tuple(_CANON.index[_CANON["testament"] == "New Testament"])
# A book's default witness is the first that has it.
WITNESSES = {
    "leningrad": HEBREW_BIBLE,
    "sblgnt": NEW_TESTAMENT,
    "scroll": ("Isaiah",),
    "septuagint": HEBREW_BIBLE,
    "sinaiticus": NEW_TESTAMENT,
}


def bible(
    books: str | Iterable[str] | None = None, *, witness: str | None = None, unit: str = "chapter"
) -> pd.DataFrame:
    """Counts of function words in books of the Bible.

    Parameters
    ----------
    books : str or list of str, optional
        Names as in `bible_books`, such as ``"Isaiah"`` or ``"1 Samuel"``. By default, every book
        of the witness.
    witness : {"leningrad", "scroll", "septuagint", "sblgnt", "sinaiticus"}, optional
        For the Hebrew Bible: the Leningrad Codex (the default), the Great Isaiah Scroll, or the
        Greek Septuagint. For the New Testament: the SBL edition (the default) or Codex Sinaiticus.
        The scroll's counts are for non-commercial use only.
    unit : {"chapter", "verse", "block", "book"}
        What a row is. A block is a run of whole verses of about 400 words (in Hebrew, morphemes).

    Returns
    -------
    pandas.DataFrame
        A column for each category that occurs in `books`. The index level ``unit`` holds the
        chapter number, the verse number (after a level ``chapter``), or a block's span such as
        ``"1:1-1:17"``. Unless `books` is one name, a level ``work`` comes first and holds the
        book. With ``unit="book"`` that is the only level.

    Examples
    --------
    >>> isaiah = bible("Isaiah")
    >>> isaiah.shape, int(isaiah.loc[40, "לא (H3808)"])  # "Not" in chapter 40.
    ((66, 98), 13)
    >>> bible(["Ruth", "Jonah"], unit="book").sum(axis=1).to_dict()
    {'Ruth': 1082, 'Jonah': 575}
    """
    one_of(unit, "unit", ("chapter", "verse", "block", "book"))
    if witness is not None:
        one_of(witness, "witness", tuple(WITNESSES))
    names = _book_names(books, witness)
    parts = [
        _counts(source, held, unit)
        for source in ([witness] if witness else ["leningrad", "sblgnt"])
        if (held := [name for name in names if name in WITNESSES[source]])
    ]
    words = parts[0].columns.append([part.columns for part in parts[1:]])
    counts = pd.concat([part.reindex(columns=words, fill_value=0) for part in parts])
    if isinstance(books, str) and unit != "book":
        return selectable(counts.droplevel("work"))
    place = pd.Index(names).get_indexer(counts.index.get_level_values("work"))
    return selectable(counts.iloc[place.argsort(kind="stable")])


def bible_books() -> pd.DataFrame:
    """The 66 books, with the ``testament`` and the ``section`` of the canon that each is in.

    Examples
    --------
    >>> bible_books().loc["Ruth"].tolist()
    ['Hebrew Bible', 'Writings']
    """
    return _CANON.copy()


def pentateuch(source_map: str = "friedman") -> pd.DataFrame:
    """Counts of function words in the Pentateuch, a row for each source's part of a chapter.

    Parameters
    ----------
    source_map : {"friedman", "wikiversity"}
        Whose assignment of the text to sources: Richard Elliott Friedman's, word by word, or that
        of Wikiversity's editors, verse by verse.

    Returns
    -------
    pandas.DataFrame
        Indexed (work, chapter, source). The sources are J, E, D, P, the redactor R and, on
        Friedman's map, O for other texts. The text and categories are those of `bible`.

    Examples
    --------
    >>> pentateuch().loc["Genesis", 7].index.tolist()  # The flood.
    ['J', 'P', 'R']
    """
    one_of(source_map, "source_map", ("friedman", "wikiversity"))
    return load_table(f"pentateuch-{source_map}")


def _book_names(books: str | Iterable[str] | None, witness: str | None) -> list[str]:
    available = WITNESSES[witness] if witness else BOOKS
    if books is None:
        return list(available)
    names = list(books) if isinstance(books, Iterable) and not isinstance(books, str) else [books]
    for name in names:
        one_of(name, "books", BOOKS)
    if not names or len(set(names)) < len(names):
        raise ValueError(f"books={names!r} must name at least one book, and each book once.")
    if absent := [name for name in names if name not in available]:
        others = [other for other, held in WITNESSES.items() if absent[0] in held]
        raise ValueError(
            f"witness={witness!r} does not have {quoted(absent)}. For {absent[0]}, choose from "
            f"{quoted(others)}."
        )
    return names


def _counts(witness: str, books: list[str], unit: str) -> pd.DataFrame:
    table = "verses" if unit in ("verse", "chapter") else "blocks"
    counts = load_table(f"bible-{witness}-{table}", only=books)
    counts = counts.iloc[:, np.flatnonzero(counts.to_numpy().any(axis=0))]
    if unit == "chapter":
        return counts.groupby(["work", "chapter"], sort=False).sum().rename_axis(["work", "unit"])
    return counts.groupby("work", sort=False).sum() if unit == "book" else counts
