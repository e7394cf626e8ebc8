"""The Hebrew Bible on the Leningrad Codex, and the Pentateuch divided by two maps of its sources.

Only written forms (ketiv) count. A conjunction, preposition, particle or pronoun is counted by its
lemma, and a suffix by its morphology code. The Aramaic article, having no lemma, is one category.
"""

import io
from pathlib import Path

import pandas as pd

from mixalot.datasets.builders.editions import Edition
from mixalot.datasets.builders.morphhb import read_morphhb
from mixalot.datasets.builders.osis import FROM_OSIS
from mixalot.datasets.builders.verses import tabulate, witness_tables

FRIEDMAN = Edition(
    "pentateuch-sources/friedman.tsv",
    "b13413640b5c8767d51fb1f62deebbda5786f807269aff830f8ab9e5fbc75bd6",
)
WIKIVERSITY = Edition(
    "pentateuch-sources/wikiversity.tsv",
    "064964d8d7edcadea955c2e0f44724b6fbca7a744ee7cccb21f42360d69c98c7",
)
VERSE = ["book", "chapter", "verse"]


def build(corpora: Path) -> dict[str, pd.DataFrame]:
    """Count the codex by verse and by block, and the Pentateuch by chapter and source."""
    morphemes = read_morphhb(corpora)
    tables = witness_tables("leningrad", morphemes)
    for name, sources in {"friedman": _friedman, "wikiversity": _wikiversity}.items():
        tables[f"pentateuch-{name}"] = tabulate(
            morphemes.merge(sources(corpora)), ["chapter", "source"]
        )
    return tables


def _friedman(corpora: Path) -> pd.DataFrame:
    """The source of each word, with the three strata of Deuteronomy pooled as D."""
    parts = pd.read_csv(io.BytesIO(FRIEDMAN.read(corpora)), sep="\t")
    words = parts.assign(
        book=parts["book"].map(FROM_OSIS),
        position=pd.Series(map(range, parts["first_word"], parts["last_word"] + 1, strict=True)),
        source=parts["source"].str[0],
    ).explode("position")
    return words[[*VERSE, "position", "source"]].astype({"position": int})


def _wikiversity(corpora: Path) -> pd.DataFrame:
    """The source of each Hebrew verse: the one with most of it, as splits are in the English."""
    parts = pd.read_csv(io.BytesIO(WIKIVERSITY.read(corpora)), sep="\t")
    parts = parts.assign(reference=parts["wlc_verse"].str.split()).explode("reference")
    lengths = parts.groupby(["reference", "source"], sort=False)["english_words"].sum()
    rows = []
    for reference, source in lengths.groupby("reference").idxmax():
        book, chapter, verse = reference.split(".")
        rows.append((FROM_OSIS[book], int(chapter), int(verse), source))
    return pd.DataFrame(rows, columns=[*VERSE, "source"])
