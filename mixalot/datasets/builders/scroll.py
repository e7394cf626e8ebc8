"""Isaiah on the Great Isaiah Scroll (1QIsa-a).

Particles and pronouns are counted by lexeme, and suffixes by tag. A word that the editors restored
in its entirety, or that has no legible letter, is no part of the witness and is left out.
"""

import csv
from pathlib import Path

import pandas as pd

from mixalot.datasets.builders.editions import Edition
from mixalot.datasets.builders.verses import witness_tables

SCROLL = Edition(
    "isaiah-scroll/1QIsaa.tsv.xz",
    "6124fc8bd8e7331cca4891854ae394eb77cf268f1a5d79017e6b91c26e7c6746",
)


def build(corpora: Path) -> dict[str, pd.DataFrame]:
    """Count the scroll by verse and by block."""
    rows = SCROLL.table(corpora, quoting=csv.QUOTE_NONE, compression="xz")
    words = rows[rows["morpho"].notna() & (rows["letters"] > rows["letters_reconstructed"])]
    words = words.assign(book="Isaiah")
    # The transliterated lexeme carries the homograph number, as in <AL_2.
    homograph = words["lexe"].str.extract(r"_(\d+)$", expand=False)
    lexeme = words["glex"] + (" (" + homograph + ")").fillna("")
    stems = words.assign(category=lexeme.where(words["morpho"].str.match("[Pp]")))
    suffix = "suffix " + words["morpho"].str.extract("X(.+)", expand=False)
    suffixes = words.assign(category=suffix)[suffix.notna()]
    return witness_tables("scroll", pd.concat([stems, suffixes], ignore_index=True))
