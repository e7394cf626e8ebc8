"""Authors under test, and the population of other authors that they are tested against."""

import inspect
import re
import unicodedata
import zlib
from collections import Counter
from dataclasses import dataclass, replace
from functools import cache, cached_property, lru_cache
from math import ceil
from pathlib import Path

import joblib
import numpy as np
import pandas as pd

import mixalot as mx
from benchmarks import baselines
from benchmarks.accuracy.corpora import GENERIC_SOURCES, corpus
from benchmarks.harness import stored

SOURCE = joblib.hash([path.read_bytes() for path in sorted(Path(mx.__file__).parent.rglob("*.py"))])
POPULATIONS = stored("populations")
# The store watches each peer's own source, but not that of the helpers which they share.
HELPERS = (baselines.rates, baselines.roots, baselines.z_scores)
PEERS = stored(f"peers/{joblib.hash([inspect.getsource(helper) for helper in HELPERS])}")
PEER_LISTS = (100, 300, 1000)
ILL_SUITED = ("court-opinions", "federalist")


@cache
def peer(function):
    """One of the baselines, with its results kept on disk."""
    return PEERS.cache(function)


@dataclass(frozen=True)
class Background:
    """Works of authors who are not in question, and the words chosen from them."""

    corpus: str
    labels: tuple
    words: tuple

    @classmethod
    def without(cls, name, authors, words=1000, culled=True):
        labels = tuple(label for label in corpus(name).works if label[0] not in authors)
        return cls(name, labels, corpus(name).commonest(labels, words, culled))

    @classmethod
    def without_namesakes(cls, name, surnames, **options):
        """Leave out the authors of another corpus, where "CBronte" is here "BrontëCharlotte"."""
        starts = tuple(re.sub("^[A-Z](?=[A-Z])", "", surname) for surname in surnames)
        authors = {author for author, _ in corpus(name).works}
        namesakes = {a for a in authors if unicodedata.normalize("NFD", a).startswith(starts)}
        return cls.without(name, namesakes, **options)

    def works(self):
        return corpus(self.corpus).coded(self.words, self.labels)

    def counts(self):
        return in_units(self.works(), self.words, 500, ["author", "work"])


@POPULATIONS.cache
def _fitted(name, labels, words, source):
    return mx.Population.fit(Background(name, labels, words).counts())


@lru_cache(4)
def population(background):
    return _fitted(background.corpus, background.labels, background.words, SOURCE)


def tally(passages, words):
    """A row for each passage of codes. `words` is the list that coded them, or its start."""
    k = len(words)
    rows = [np.bincount(passage, minlength=k)[:k] for passage in passages]
    return pd.DataFrame(np.array(rows), columns=list(words))


def texts(passages, words, prefix="text"):
    """Passages as separate works, under labels that tell nothing."""
    labels = pd.Index([f"{prefix} {i}" for i in range(len(passages))], name="work")
    return tally(passages, words).set_axis(labels)


def units(passages, words):
    """Passages as the parts of one work."""
    return tally(passages, words).set_axis(pd.RangeIndex(1, len(passages) + 1, name="unit"))


def cut(work, size):
    """Consecutive passages of `size` words, without the remainder. A shorter work stays whole."""
    return work[: len(work) // size * size].reshape(-1, size) if len(work) >= size else [work]


def in_units(works, words, size, names=("work",)):
    parts = {label: cut(work, size) for label, work in works.items()}
    index = pd.concat(
        {label: pd.Series(0, range(1, len(part) + 1)) for label, part in parts.items()},
        names=[*names, "unit"],
    ).index
    return tally([unit for part in parts.values() for unit in part], words).set_axis(index)


def passage(work, length, rng):
    """A run of `length` words from a random place; or the work, if it is no longer."""
    length = min(length or len(work), len(work))
    start = rng.integers(len(work) - length + 1)
    return work[start : start + length]


def shuffled(items, rng):
    items = list(items)
    return [items[i] for i in rng.permutation(len(items))]


@dataclass(frozen=True)
class Fold:
    """Some authors of a corpus. `effort` is the part of the corpus's trials that they supply."""

    corpus: str
    number: int
    labels: tuple
    background: Background
    words: tuple
    effort: float

    def on(self, words):
        return replace(self, words=tuple(words))

    def refitted(self, **options):
        """The same authors and background, on a word list chosen in another way."""
        old = self.background
        words = corpus(old.corpus).commonest(old.labels, **options)
        return replace(self, words=words, background=replace(old, words=words))

    @cached_property
    def authors(self):
        """Each author's works by title, coded by `words`."""
        found = {}
        for (author, title), work in corpus(self.corpus).coded(self.words, self.labels).items():
            found.setdefault(author, {})[title] = work
        return found

    def models(self, ill_suited=False):
        """The values of `population=` to try, by name."""
        found = {}
        if self.corpus != "federalist":
            found["population"] = population(self.background)
        if self.corpus not in GENERIC_SOURCES:
            found["generic"] = None
        if ill_suited and self.corpus in ILL_SUITED:
            found["ill-suited"] = population(_novelists())
        return found

    def draws(self, number, *setting):
        """A generator for each of this fold's share of `number` trials, seeded by the setting."""
        seed = zlib.crc32(repr((self.corpus, self.number, *setting)).encode())
        return [np.random.default_rng([seed, i]) for i in range(ceil(number * self.effort))]

    def plant(self, hands, size, rng):
        """A unit of `size` words for each of `hands`, which number the authors from 0.

        Each author's units are one run of one work. The (author, title) of each is returned too.
        If too few authors have works so long, there are no units.
        """
        hands, labels = np.asarray(hands), []
        planted = np.empty((len(hands), size), dtype=np.uint16)
        for hand, number in enumerate(np.bincount(hands)):
            choices = [
                (author, title)
                for author, works in self.authors.items()
                for title, work in works.items()
                if len(work) >= number * size and author not in dict(labels)
            ]
            if not choices:
                return None, labels
            author, title = choices[rng.integers(len(choices))]
            run = passage(self.authors[author][title], number * size, rng)
            planted[hands == hand] = run.reshape(number, size)
            labels.append((author, title))
        return planted, labels

    def prolific(self, works):
        """The fold of those authors who have so many works."""
        labels = tuple(label for label in self.labels if len(self.authors[label[0]]) >= works)
        return replace(self, labels=labels)

    def others(self, author, title, most=3):
        """An author's works other than `title`, to serve as references, cut to 60,000 words."""
        rest = [(other, work) for other, work in self.authors[author].items() if other != title]
        return {other: work[:60_000] for other, work in rest[:most]}


@cache
def _novelists():
    british = {author for author, _ in corpus("british-fiction").works}
    return Background.without_namesakes("english-novels", british)


@cache
def _divisions(name):
    """The labels under test in each fold, and its background."""
    labels = tuple(corpus(name).works)
    if name in ("british-fiction", "federalist"):
        return [(labels, _novelists())]
    works = Counter(author for author, _ in labels)
    authors = shuffled(works, np.random.default_rng(0))
    prolific = [author for author in authors if works[author] > 1]
    single = [author for author in authors if works[author] == 1]
    n = 3 if len(prolific) >= 15 else 2
    # A few authors of one work are tested too, as strangers. The rest are in every population.
    tested = [{*prolific[i::n], *single[i::n][:4]} for i in range(n)]
    return [
        (tuple(label for label in labels if label[0] in chosen), Background.without(name, chosen))
        for chosen in tested
    ]


def folds(name, quick=False):
    """The folds of a corpus. The quick form has the first alone, and fewer of its trials."""
    divisions = _divisions(name)
    effort = 1 / 3 if quick else 1 / len(divisions)
    return [
        Fold(name, number, labels, background, background.words, effort)
        for number, (labels, background) in enumerate(divisions[: 1 if quick else None])
    ]
