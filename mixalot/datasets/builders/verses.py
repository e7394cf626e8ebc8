"""From a biblical text, word by word, to its count tables."""

import numpy as np
import pandas as pd

from mixalot.datasets.bibles import BOOKS, HEBREW_BIBLE

# The books of the Hebrew Bible, by the OSIS abbreviations that its editions use.
_OSIS = (
    "Gen Exod Lev Num Deut Josh Judg 1Sam 2Sam 1Kgs 2Kgs Isa Jer Ezek Hos Joel Amos Obad Jonah Mic "
    "Nah Hab Zeph Hag Zech Mal Ps Prov Job Song Ruth Lam Eccl Esth Dan Ezra Neh 1Chr 2Chr"
)
FROM_OSIS = dict(zip(_OSIS.split(), HEBREW_BIBLE, strict=True))
VERSE = ["book", "chapter", "verse"]
BLOCK_SIZE = 400


def tabulate(words: pd.DataFrame, by: list[str]) -> pd.DataFrame:
    """Count ``category`` within each book and value of `by`, the commonest category first.

    A unit with no counted word keeps its row of zeros.
    """
    keys = [words["book"].map({book: i for i, book in enumerate(BOOKS)}), *(words[b] for b in by)]
    units = words.groupby(keys)
    column, categories = words["category"].factorize(sort=True)
    counts = np.zeros((units.ngroups, len(categories)), dtype=np.int64)
    np.add.at(counts, (units.ngroup().to_numpy()[column >= 0], column[column >= 0]), 1)
    table = pd.DataFrame(counts, units.size().index, pd.Index(categories, name="word"))
    table = table.rename(index=dict(enumerate(BOOKS)), level=0).rename_axis(["work", *by])
    return table.iloc[:, np.argsort(-counts.sum(axis=0), kind="stable")]


def witness_tables(witness: str, words: pd.DataFrame) -> dict[str, pd.DataFrame]:
    """The tables of one witness, by verse and by block.

    `words` has a row for every word (in Hebrew, every morpheme) and the columns ``book``,
    ``chapter``, ``verse`` and ``category``, the last missing where the word is not counted.
    """
    verses = tabulate(words, ["chapter", "verse"])
    lengths = words.groupby(VERSE).size().reindex(verses.index)
    books = lengths.groupby("work", sort=False)
    spans = [span for _, book in books for span in block_spans(book.droplevel("work"))]
    blocks = verses.groupby([verses.index.get_level_values("work"), pd.Index(spans)], sort=False)
    return {
        f"bible-{witness}-verses": verses.rename_axis(["work", "chapter", "unit"]),
        f"bible-{witness}-blocks": blocks.sum().rename_axis(["work", "unit"]),
    }


def block_spans(lengths: pd.Series) -> list[str]:
    """Name the block of each verse of a book, given the verses' lengths.

    A block closes at the first verse end at which it holds `BLOCK_SIZE` words, and the remainder
    joins the last block.

    >>> block_spans(pd.Series({(1, 1): 399, (1, 2): 1, (1, 3): 400, (2, 1): 30}))
    ['1:1-1:2', '1:1-1:2', '1:3-2:1', '1:3-2:1']
    """
    ends, held = [], 0
    for end, length in enumerate(lengths, start=1):
        held += length
        if held >= BLOCK_SIZE:
            ends.append(end)
            held = 0
    names = [f"{chapter}:{verse}" for chapter, verse in lengths.index]
    spans: list[str] = []
    for end in [*ends[:-1], len(names)]:
        spans += [f"{names[len(spans)]}-{names[end - 1]}"] * (end - len(spans))
    return spans
