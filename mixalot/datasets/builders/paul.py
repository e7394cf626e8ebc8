"""The letters of Paul among the 27 books of the New Testament, and those of the emperor Julian.

The New Testament is the SBL text (ed. Michael W. Holmes; Society of Biblical Literature and Logos
Bible Software) with the parts of speech of MorphGNT (ed. J. K. Tauber, CC BY-SA 3.0). Julian is
W. C. Wright's edition of 1923, from the Perseus Digital Library, Tufts University (CC BY-SA 4.0):
the fragment and letters 1 to 73, without their headings. Wright holds the rest to be apocryphal.

Each work is cut into units of 200 running words, the remainder joining the last. The tables count
mixalot's Koine function words; MorphGNT's 13 parts of speech; the 100 commonest pairs of them; the
300 commonest runs of three characters, without accents; and the words of the Greek population. The
commonest are the New Testament's. Julian has no parts of speech, and is absent from those tables.
"""

from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import pandas as pd

from mixalot.datasets.builders.editions import Edition
from mixalot.datasets.builders.greek import read_morphgnt
from mixalot.models.populations import population
from mixalot.text.count.counting import count
from mixalot.text.count.wordlists import KOINE_GREEK

JULIAN = Edition(
    "julian/perseus-tlg2003.tar.xz",
    "7884794bca140986dee7481bf596844b5680dd8f774e56185c966bfa74ac66a7",
)
AUTHORS = {
    "Paul": (
        *("Romans", "1 Corinthians", "2 Corinthians", "Galatians", "Philippians"),
        *("1 Thessalonians", "Philemon"),
    ),
    "disputed": (
        *("Ephesians", "Colossians", "2 Thessalonians", "1 Timothy", "2 Timothy", "Titus"),
        "Hebrews",
    ),
}
LAST_GENUINE_LETTER = 73
UNITS: dict[str, Any] = {"size": 200, "remainder": "join", "progress": False}


def build(corpora: Path) -> dict[str, pd.DataFrame]:
    """Count the five kinds of feature."""
    books = read_morphgnt(corpora).groupby("book", sort=False)[["word", "pos"]].agg(list)
    named = [(author, book) for author, letters in AUTHORS.items() for book in letters]
    named += [("other", book) for book in books.index.drop([book for _, book in named])]
    testament = {label: " ".join(books["word"][label[1]]) for label in named}
    tags = {label: books["pos"][label[1]] for label in named}
    texts = testament | read_julian(corpora)
    trigrams: dict[str, Any] = {"feature": "characters", "ngram": 3, "strip_accents": True}
    commonest = count(testament, 300, **trigrams, progress=False).columns
    return {
        "paul-function-words": count(texts, KOINE_GREEK, **UNITS),
        "paul-parts-of-speech": count(tags, fold=False, **UNITS),
        "paul-tag-pairs": count(tags, 100, ngram=2, fold=False, **UNITS),
        "paul-trigrams": count(texts, commonest, **trigrams, **UNITS),
        "paul-greek-prose": count(texts, population("greek-prose").words, **UNITS),
    }


def read_julian(corpora: Path) -> dict[tuple[str, str], str]:
    """The text of each genuine letter, labelled with Wright's number."""
    ((_, xml),) = JULIAN.members(corpora, "*tlg013*.xml")
    return {
        ("Julian", f"Julian {number}"): " ".join("".join(p.itertext()) for p in letter.iter("p"))
        for letter in ElementTree.fromstring(xml).iter("div1")
        if (number := letter.attrib["n"]) == "fragment" or int(number) <= LAST_GENUINE_LETTER
    }
