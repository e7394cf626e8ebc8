"""Real questions with accepted answers: collaborations, books of the Bible, and the Federalist."""

from dataclasses import dataclass
from functools import cache
from itertools import product

import numpy as np
import pandas as pd

import mixalot as mx
from benchmarks import baselines
from benchmarks.accuracy.board import SURE, Table
from benchmarks.accuracy.corpora import corpus
from benchmarks.accuracy.folds import PEER_LISTS, Background, cut, in_units, peer, population, units
from benchmarks.accuracy.trace import aligned

LISTS = (70, 300, 1000)
# The works that each corpus supplies with a population.
WORKS = {
    "english-novels": [
        "TheGildedAge",
        "NoThoroughfare",
        "Romance",
        "TheWholeFamily",
        "RoyalBookOfOz",
    ],
    "english-drama": ["TheChangeling", "TheElderBrother", "TheFalseOne"],
    "latin-prose": ["DeBelloGallico"],
}
# Each play's second hand, then patterns for Shakespeare's scenes and for those that are not scored.
# Henry VIII is divided as by Spedding, the next as in the Oxford edition, and Pericles as usual.
PLAYS = {
    "Henry VIII": ("Fletcher", r"1\.[12]|2\.[34]|5\.1", r"3\.2"),
    "The Two Noble Kinsmen": ("Fletcher", r"1\.\d|2\.1|3\.[12]|5\.[134]", ""),
    "Pericles": ("Wilkins", r"[345]\..*|epilogue", ""),
}
BOOKS = {"Isaiah": 39, "Ezekiel": 39, "Daniel": 7, "Leviticus": 16, "Esther": "none"}


@dataclass(frozen=True)
class Case:
    """A work in its authors' parts and in even units, with its authors' unaided works."""

    name: str
    authors: np.ndarray
    parts: pd.DataFrame
    even: pd.DataFrame
    references: dict
    background: Background

    @property
    def hands(self):
        return sorted(set(self.authors) - {"Mixed"})

    def models(self):
        return {"population": population(self.background), "generic": None}

    def wrong(self, found, named):
        """The parts that are not given to their hand. Those of mixed authorship are not scored."""
        scored = self.authors != "Mixed"
        truth, found = self.authors[scored] == self.hands[1], np.asarray(found)[scored]
        return int(np.sum((found if named else aligned(found, truth)) != truth))


@cache
def cases():
    found, joint = [], corpus("joint-works")
    for host, names in WORKS.items():
        surnames = {author for name, _, author in joint.works if name in names}
        background = Background.without_namesakes(host, surnames)
        words = background.words
        coded, unaided = joint.coded(words), corpus("unaided-works").coded(words)
        for name in names:
            labels = [label for label in coded if label[0] == name]
            parts, authors = [coded[label] for label in labels], [label[2] for label in labels]
            whole = np.concatenate(parts)
            even = units(cut(whole, 1000 if len(whole) < 40_000 else 2000), words)
            references = {
                author: in_units(works, words, 1000)
                for author in sorted(set(authors))
                if (works := {title: w for (a, title), w in unaided.items() if a == author})
            }
            parts = units(parts, words)
            found.append(Case(name, np.array(authors), parts, even, references, background))
        if host == "english-drama":
            found += shakespeare(background)
    return found


def shakespeare(background):
    """The shipped counts of verse scenes, on their own list of function words."""
    plays = mx.datasets.plays(unit="scene")
    plays = plays[plays.sum().sort_values(ascending=False, kind="stable").index]
    for name, (other, own, shared) in PLAYS.items():
        scenes = plays.loc["disputed", name]
        matches = [scenes.index.str.fullmatch(pattern) for pattern in (own, shared)]
        authors = np.select(matches, ["Shakespeare", "Mixed"], other)
        hands = [hand for hand in (other, "Shakespeare") if hand in plays.index.unique("author")]
        references = {hand: plays.loc[hand] for hand in hands}
        yield Case(name, authors, scenes, scenes, references, background)


def divisions(model):
    for case in cases():
        fitted = case.models()[model]
        whole = [mx.segment(case.even.iloc[:, :k], population=fitted).n_segments[1] for k in LISTS]
        alone = mx.trace(case.even.iloc[:, :300], population=fitted).n_hands[1]
        yield {
            "work": case.name,
            "hands": len(case.hands),
            **{f"segment, {k:,} words": round(p, 3) for k, p in zip(LISTS, whole, strict=True)},
            "sure both ways": "yes" if max(whole) > SURE and min(whole) < 1 - SURE else "no",
            "trace, 300 words": round(alone, 3),
        }


def two_hands(k):
    for case in cases():
        if len(case.hands) != 2:
            continue
        parts = case.parts.iloc[:, :k]
        row = {"work": case.name, "parts": np.sum(case.authors != "Mixed")}
        for listed, scale in product(PEER_LISTS, baselines.SCALES):
            found = peer(baselines.k_means)(case.parts.to_numpy()[:, :listed], 2, scale)
            row[f"k-means {listed} {scale}"] = case.wrong(found, named=False)
        for model, fitted in case.models().items():
            found = mx.trace(parts, unknown=2, population=fitted).probabilities
            row[model] = case.wrong(found.to_numpy().argmax(axis=1), named=False)
        known = {hand: rows.iloc[:, :k] for hand, rows in case.references.items()}
        for model, fitted in case.models().items() if len(known) == 2 else ():
            found = mx.trace(parts, known, unknown=0, population=fitted).probabilities[case.hands]
            row[f"{model}, with references"] = case.wrong(
                found.to_numpy().argmax(axis=1), named=True
            )
        yield row


def parts_wrong(k):
    table = pd.DataFrame(two_hands(k)).set_index("work")
    peers = table.filter(like="k-means")
    table = table.drop(columns=peers.columns).assign(**{"k-means": peers[peers.sum().idxmin()]})
    table.loc["all"] = table.sum(min_count=1)
    return table.astype(float)


def hirtius():
    case = next(case for case in cases() if case.name == "DeBelloGallico")
    for model, fitted in case.models().items():
        for k in LISTS:
            known = {"Caesar": case.references["Caesar"].iloc[:, :k]}
            caesar = mx.trace(case.parts.iloc[:, :k], known, population=fitted).probabilities[
                "Caesar"
            ]
            yield {"model": model, "list": k} | {
                "least of books 1 to 7": round(caesar.iloc[:7].min(), 3),
                "book 8": round(caesar.iloc[7], 3),
            }


def bible():
    for book, expected in BOOKS.items():
        found = mx.segment(mx.datasets.bible(book))
        yield {
            "book": book,
            "expected cut": expected,
            "probability of a division": round(1 - found.n_segments[1], 3),
            "cuts after chapters": ", ".join(map(str, found.best()["last"].iloc[:-1])) or "none",
        }


def federalist(word_lists):
    hands = ["Hamilton", "Madison"]
    for word_list in word_lists:
        papers = mx.datasets.federalist(word_list)
        known = {hand: papers.loc[hand] for hand in hands}
        disputed = mx.attribution_table(papers.loc["disputed"], known, prior_other=0)
        madison = disputed["Madison"] / disputed[hands].sum(axis=1)
        for_truth = []
        for hand, rows in known.items():
            for work, text in rows.iterrows():
                rest = known | {hand: rows.drop(work)}
                found = mx.attribute(text, rest, prior_other=0).probabilities
                for_truth.append(found[hand] / found[hands].sum())
        yield {
            "list": papers.shape[1],
            "Madison's, of 12 disputed": np.sum(madison > 0.5),
            "his least probability, if one of the two wrote it alone": madison.min(),
            "wrong, of 65 known": np.sum(np.less(for_truth, 0.5)),
            "their log loss in bits": -np.log2(for_truth).mean(),
        }


def tables(board):
    for model in ("population", "generic"):
        title = f"Real collaborations: probability of a single source ({model})"
        yield Table(title, pd.DataFrame(divisions(model)))
    for k in (300, 1000):
        yield Table(
            f"Two real hands, on {k:,} words: parts wrong", parts_wrong(k), detail=k == 1000
        )
    title = "The Gallic War: probability of Caesar, from his references alone"
    yield Table(title, pd.DataFrame(hirtius()))
    yield Table("Books of the Hebrew Bible", pd.DataFrame(bible()))
    word_lists = ["mosteller-wallace", "most-frequent", "stop-words"][: 1 if board.quick else 3]
    yield Table("The Federalist: Hamilton or Madison", pd.DataFrame(federalist(word_lists)))
