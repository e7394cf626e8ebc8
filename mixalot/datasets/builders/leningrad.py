"""The Hebrew Bible on the Leningrad Codex, and the Pentateuch divided by two maps of its sources.

The text is the Westminster Leningrad Codex, as analysed by the Open Scriptures Hebrew Bible. Only
written forms (ketiv) count. A conjunction, preposition, particle or pronoun is counted by its
lemma, and a suffix by its morphology code. The Aramaic article, having no lemma, is one category.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import zip_longest
from pathlib import Path
from xml.etree import ElementTree

import pandas as pd

from mixalot.datasets.builders.editions import Edition
from mixalot.datasets.builders.verses import FROM_OSIS, VERSE, tabulate, witness_tables

MORPHHB = Edition(
    "hebrew-bible/morphhb-wlc.tar.xz",
    "52e21817035201b867c046ea327ccdf14ed35d2e62a02ece28381bbdcba5e1d9",
)
FRIEDMAN = Edition(
    "pentateuch-sources/friedman.tsv",
    "b13413640b5c8767d51fb1f62deebbda5786f807269aff830f8ab9e5fbc75bd6",
)
WIKIVERSITY = Edition(
    "pentateuch-sources/wikiversity.tsv",
    "064964d8d7edcadea955c2e0f44724b6fbca7a744ee7cccb21f42360d69c98c7",
)
OSIS = "{http://www.bibletechnologies.net/2003/OSIS/namespace}"
# Conjunction, preposition, particle and pronoun.
CLOSED_CLASSES = "CRTP"
# The categories that have no Strong's number, other than the pronominal suffixes.
GLOSSES = {
    "b": "in",
    "c": "and",
    "d": "the",
    "i": "interrogative",
    "k": "like",
    "l": "to",
    "m": "from",
    "s": "which",
    "Sd": "directional suffix",
    "Sh": "paragogic he",
    "Sn": "paragogic nun",
    "Td": "Aramaic article",
}
FINAL_LETTERS = str.maketrans("כמנפצ", "ךםןףץ")


def build(corpora: Path) -> dict[str, pd.DataFrame]:
    """Count the codex by verse and by block, and the Pentateuch by chapter and source."""
    morphemes = read_morphhb(corpora)
    tables = witness_tables("leningrad", morphemes)
    for name, sources in {"friedman": _friedman, "wikiversity": _wikiversity}.items():
        assigned = morphemes.merge(sources(corpora))
        tables[f"pentateuch-{name}"] = tabulate(assigned, ["chapter", "source"])
    return tables


def read_morphhb(corpora: Path) -> pd.DataFrame:
    """A row for each morpheme of the written text (ketiv).

    The columns are ``book``, ``chapter``, ``verse``, ``position`` (of its word in the verse, from
    1) and ``category``, which is missing unless the morpheme is a function word or a suffix.
    """
    rows = []
    spellings: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for _, content in MORPHHB.members(corpora, "*.xml"):
        for verse in ElementTree.fromstring(content).iter(f"{OSIS}verse"):
            book, chapter, number = verse.attrib["osisID"].split(".")
            place = FROM_OSIS[book], int(chapter), int(number)
            # Children only: the read form (qere) is nested deeper, in a note.
            for position, word in enumerate(verse.findall(f"{OSIS}w"), start=1):
                codes = categories(word.attrib["lemma"], word.attrib["morph"])
                for code, piece in zip(codes, "".join(word.itertext()).split("/"), strict=True):
                    rows.append((*place, position, code))
                    if code:
                        spellings[code][re.sub("[^א-ת]", "", piece)] += 1
    morphemes = pd.DataFrame(rows, columns=[*VERSE, "position", "category"])
    labels = {code: _label(code, seen) for code, seen in spellings.items()}
    return morphemes.assign(category=morphemes["category"].map(labels))


def categories(lemma: str, morph: str) -> Iterator[str | None]:
    """The code under which each morpheme of a word is counted, or None.

    >>> list(categories("c/5921 a", "HC/R/Sp3ms"))  # And upon him.
    ['c', '5921a', 'Sp3ms']
    >>> list(categories("4430", "ANcmsd/Td"))  # The king, in Aramaic.
    [None, 'Td']
    """
    tags = morph[1:].split("/")
    for tag, piece in zip_longest(tags, lemma.split("/")[: len(tags)]):
        # Suffixes and the Aramaic article have no lemma of their own.
        if tag[0] == "S" or (morph[0], tag) == ("A", "Td"):
            yield tag
        elif tag[0] in CLOSED_CLASSES and piece:
            yield piece.replace(" ", "").rstrip("+")
        else:
            yield None


def _label(code: str, spellings: Counter[str]) -> str:
    """The commonest spelling in consonants, with the Strong's number or else a gloss."""
    word = max(sorted(spellings), key=spellings.__getitem__)
    if code.startswith("Sp"):
        return f"{word} (suffix {code[2:]})"
    if code in GLOSSES:
        return f"{word} ({GLOSSES[code]})"
    # A word that mostly takes a suffix needs its final letter back.
    return f"{word[:-1]}{word[-1].translate(FINAL_LETTERS)} (H{code})"


def _friedman(corpora: Path) -> pd.DataFrame:
    """The source of each word, with the three strata of Deuteronomy pooled as D."""
    parts = FRIEDMAN.table(corpora)
    words = parts.assign(
        book=parts["book"].map(FROM_OSIS),
        position=pd.Series(map(range, parts["first_word"], parts["last_word"] + 1, strict=True)),
        source=parts["source"].str[0],
    ).explode("position")
    return words[[*VERSE, "position", "source"]].astype({"position": int})


def _wikiversity(corpora: Path) -> pd.DataFrame:
    """The source of each Hebrew verse: the one with most of it, as splits are in the English."""
    parts = WIKIVERSITY.table(corpora)
    parts = parts.assign(reference=parts["wlc_verse"].str.split()).explode("reference")
    lengths = parts.groupby(["reference", "source"], sort=False)["english_words"].sum()
    rows = []
    for reference, source in lengths.groupby("reference").idxmax():
        book, chapter, verse = reference.split(".")
        rows.append((FROM_OSIS[book], int(chapter), int(verse), source))
    return pd.DataFrame(rows, columns=[*VERSE, "source"])
