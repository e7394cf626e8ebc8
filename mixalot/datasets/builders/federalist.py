"""The Federalist, from Project Gutenberg's e-text 1404, which is in the public domain.

A paper runs from the end of its salutation to the next heading, with its footnotes and without the
signature. Words are found by `mixalot.count`. The three tables count Mosteller and Wallace's 70
words, scikit-learn's 318 stop words, and the 300 most frequent words of the 65 papers known to be
Hamilton's or Madison's.
"""

import re
from pathlib import Path

import pandas as pd

from mixalot.datasets.builders.editions import Edition
from mixalot.text.count.counting import count
from mixalot.text.count.wordlists import MOSTELLER_WALLACE, STOP_WORDS

EDITION = Edition(
    "federalist/1404.txt", "64dd04d805964a7c8f946072fcc8ba11d01613c8e6faf908511a28930dcb28e1"
)
# The edition's own author lines give the disputed papers to Madison. The rest are Hamilton's.
AUTHORS = {
    **dict.fromkeys([2, 3, 4, 5, 64], "Jay"),
    **dict.fromkeys([10, 14, *range(37, 49)], "Madison"),
    **dict.fromkeys([18, 19, 20], "joint"),
    **dict.fromkeys([*range(49, 59), 62, 63], "disputed"),
}


def read_papers(corpora: Path) -> pd.Series:
    """The text of the 85 papers, indexed (author, work)."""
    book = EDITION.read(corpora).decode().partition("End of the Project Gutenberg EBook")[0]
    papers = {}
    for number, paper in enumerate(re.split(r"FEDERALIST No\. \d+", book)[1:], start=1):
        _, body = paper.split("To the People of the State of New York", maxsplit=1)
        papers[AUTHORS.get(number, "Hamilton"), number] = body.replace("PUBLIUS", "")
    return pd.Series(papers).rename_axis(["author", "work"]).sort_index()


def build(corpora: Path) -> dict[str, pd.DataFrame]:
    """Count the papers under each of the three word lists."""
    papers = read_papers(corpora)
    lists = {
        "mosteller-wallace": MOSTELLER_WALLACE,
        "stop-words": STOP_WORDS,
        "most-frequent": tuple(count(papers.loc[["Hamilton", "Madison"]], 300).columns),
    }
    return {f"federalist-{name}": count(papers, words) for name, words in lists.items()}
