"""The corpora of known authorship, counted."""

from functools import cache

import pandas as pd

import mixalot as mx
from benchmarks.harness import require_corpora, stored
from mixalot.datasets.builders.known_authors import read_known_authors

# The constants see only these. The scoreboard measures them on the others.
TRAINING = (
    "spanish-novels",
    "italian-novels",
    "german-novels",
    "hungarian-novels",
    "german-drama",
    "greek-prose",
    "presidents-messages",
)
WORDS, UNIT = 2000, 500


@cache
@stored("counts").cache
def counted(name):
    """Units of a corpus, on the commonest words among those that a third of its authors use."""
    texts = read_known_authors(require_corpora(), name)
    whole = mx.count(texts, words=2 * WORDS, progress=False)
    common = (whole.groupby(level=0).sum() > 0).mean() >= 1 / 3
    return mx.count(texts, words=list(whole.columns[common][:WORDS]), size=UNIT, progress=False)


@cache
def works_of(name, words):
    """Each work's units on the first so many `words`, and the number of its author."""
    by_work = list(counted(name).iloc[:, :words].groupby(level=[0, 1], sort=False))
    rows = [units.to_numpy(float) for _, units in by_work]
    authors = pd.factorize(pd.Index([author for (author, _), _ in by_work]))[0]
    return [units[units.any(axis=1)] for units in rows], authors
