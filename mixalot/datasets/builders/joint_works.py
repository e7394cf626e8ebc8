"""Three novels from Project Gutenberg, and the Gallic War from the Tesserae Project."""

from pathlib import Path

import pandas as pd

from mixalot.datasets.builders import known_authors
from mixalot.models.populations import population
from mixalot.text.count.counting import count

# The title in the archive, and the population whose words are counted.
WORKS = {
    "gilded-age": ("TheGildedAge", "english-novels"),
    "whole-family": ("TheWholeFamily", "english-novels"),
    "royal-book-of-oz": ("RoyalBookOfOz", "english-novels"),
    "gallic-war": ("DeBelloGallico", "latin-prose"),
}


def build(corpora: Path) -> dict[str, pd.DataFrame]:
    """Count the parts of each work, numbered from 1, and its authors' unaided works whole."""
    joint = known_authors.read_collaborations(corpora)
    solo = known_authors.read_works(known_authors.COLLABORATIONS, corpora, "solo/*.txt")
    tables = {}
    for name, (title, peers) in WORKS.items():
        parts = joint[joint.index.isin([title], level="work")].rename({"Mixed": "both"})
        words = population(peers).words
        if name == "royal-book-of-oz":  # It is one part, and was published as Baum's.
            units, claimed = count(parts.tolist(), words, size=2000, remainder="join"), ["Baum"]
            hands = ["Thompson"] * len(units)
        else:
            units, claimed = count(parts.tolist(), words), []
            hands = parts.index.get_level_values("author").tolist()
        index = pd.MultiIndex.from_tuples(list(enumerate(hands, 1)), names=["unit", "hand"])
        unaided = solo[solo.index.isin(hands + claimed, level="author")]
        tables[f"collaboration-{name}"] = units.set_axis(index)
        tables[f"collaboration-{name}-solo"] = count(unaided, words)
    return tables
