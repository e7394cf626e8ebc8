"""The SBL Greek New Testament, as parsed and lemmatised by MorphGNT."""

import io
from pathlib import Path

import pandas as pd

from mixalot.datasets.bibles import NEW_TESTAMENT
from mixalot.datasets.builders.editions import Edition

MORPHGNT = Edition(
    "greek-nt/morphgnt-sblgnt.tar.xz",
    "e27b3a3b3615a34749e0d887243c6c3fe6a0a5331837949be05a9176326f1e38",
)
# Conjunction, preposition, particle, article, and the four kinds of pronoun.
CLOSED_CLASSES = ("C-", "P-", "X-", "RA", "RD", "RI", "RP", "RR")


def read_morphgnt(corpora: Path) -> pd.DataFrame:
    """A row for each word, in order.

    The columns are ``book``, ``chapter``, ``verse``, ``pos`` (the part of speech), ``parsing``,
    ``word`` (as printed, without punctuation), ``normalised`` and ``lemma``.
    """
    files = sorted(MORPHGNT.members(corpora, "*-morphgnt.txt"))
    words = pd.read_csv(
        io.BytesIO(b"".join(content for _, content in files)),
        sep=" ",
        names=["reference", "pos", "parsing", "punctuated", "word", "normalised", "lemma"],
    )
    reference = words.pop("reference")  # BBCCVV
    place = {
        "book": (reference // 10_000).map(dict(enumerate(NEW_TESTAMENT, start=1))),
        "chapter": reference // 100 % 100,
        "verse": reference % 100,
    }
    return pd.DataFrame(place).join(words.drop(columns="punctuated"))
