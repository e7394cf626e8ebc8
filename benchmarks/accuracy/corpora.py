"""The scoreboard's texts, each as an array of codes for its running words."""

import re
from dataclasses import dataclass
from functools import cache

import numpy as np
import pandas as pd

import mixalot as mx
from benchmarks.harness import novels, require_corpora, stored
from mixalot.datasets.builders import known_authors
from mixalot.datasets.builders.federalist import read_papers

SEALED = ("portuguese-novels", "russian-drama")
OPEN = ("british-fiction", *(name for name in known_authors.CORPORA if name not in SEALED))
# The generic population's constants come from these, so it is scored on the others.
GENERIC_SOURCES = (
    *("spanish-novels", "italian-novels", "german-novels", "hungarian-novels"),
    *("german-drama", "greek-prose", "presidents-messages"),
)
# Punctuation spelt as words, so that `mx.tokenise` keeps it. The first three end a sentence.
MARKS = {mark: f"qqmark{letter}" for mark, letter in zip('.!?,;:"()—', "abcdefghij", strict=True)}


@dataclass(frozen=True)
class Corpus:
    """Code i is the i-th commonest word. All that are too rare to list share the next code."""

    vocabulary: pd.Index
    works: dict

    def coded(self, words, labels=None):
        """Some works, recoded as positions in `words`, with ``len(words)`` for any other word."""
        positions = np.append(pd.Index(words).get_indexer(self.vocabulary), -1)
        positions = np.where(positions < 0, len(words), positions).astype(np.uint16)
        return {label: positions[self.works[label]] for label in labels or self.works}

    def commonest(self, labels, number, culled=True):
        """The commonest words of some works; if `culled`, among those that most authors use.

        Where those are too few, as in short works, the next most widely used follow them.
        """
        size, by_author = len(self.vocabulary), {}
        for author, work in labels:
            found = np.bincount(self.works[author, work], minlength=size + 1)[:size]
            by_author[author] = by_author.get(author, 0) + found
        table = np.array(list(by_author.values()))
        users = np.minimum((table > 0).sum(axis=0), len(table) // 2 + 1 if culled else 1)
        return tuple(self.vocabulary[np.lexsort([-table.sum(axis=0), -users])[:number]])


def _read(name):
    folder = require_corpora()
    match name:
        case "british-fiction":
            return novels()
        case "federalist":
            return read_papers(folder).loc[["Hamilton", "Jay", "Madison"]]
        case "joint-works":
            return known_authors.read_collaborations(folder)
        case "unaided-works":
            return known_authors.read_works(known_authors.COLLABORATIONS, folder, "solo/*.txt")
    return known_authors.read_known_authors(folder, name)


@stored("tokens").cache
def _tokenised(name, marks):
    texts, codes, works = _read(name), {}, []
    for text in texts:
        if marks:
            text = re.sub("[“”«»]", '"', text).replace("--", "—")
            text = text.translate({ord(mark): f" {word} " for mark, word in marks.items()})
        works.append(np.array([codes.setdefault(word, len(codes)) for word in mx.tokenise(text)]))
    order = np.argsort(-np.bincount(np.concatenate(works)), kind="stable")[:30_000]
    rank = np.full(len(codes), len(order), dtype=np.uint16)
    rank[order] = range(len(order))
    words = list(codes)
    return [words[i] for i in order], dict(zip(texts.index, (rank[w] for w in works), strict=True))


@cache
def corpus(name, punctuated=False):
    vocabulary, works = _tokenised(name, MARKS if punctuated else None)
    return Corpus(pd.Index(vocabulary), works)
