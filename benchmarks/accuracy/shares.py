"""Intervals for a hand's share of a text that joins runs of two authors' words."""

import numpy as np

import mixalot as mx
from benchmarks.accuracy.board import Table, mean, scored
from benchmarks.accuracy.corpora import corpus
from benchmarks.accuracy.folds import in_units, passage, shuffled, texts

MIXTURES = 12


def settings(fold):
    """The fold on each word list, the length of a text, and the words in a row of references."""
    classic = fold.on(mx.wordlists.MOSTELLER_WALLACE)
    if fold.corpus == "federalist":
        papers = [label for label in fold.labels if label[0] != "Jay"]
        own = [fold.on(corpus(fold.corpus).commonest(papers, k)) for k in (300, 1000)]
        return [(listed, 2000, None) for listed in (classic, *own)]
    lists = (classic, fold.on(fold.words[:300]), fold)
    return [(classic, 5000, 1000), *((listed, 5000, None) for listed in lists)]


def trials(whole_fold):
    for fold, length, size in settings(whole_fold):
        authors = [a for a, works in fold.authors.items() if len(works) >= 3 and a != "Jay"]
        for rng in fold.draws(60 if fold.corpus == "federalist" else 30, "shares"):
            pair, hands = [], {}
            for author in shuffled(authors, rng)[:2]:
                works = dict(shuffled(fold.authors[author].items(), rng))
                pair.append(works.popitem()[1])
                if size:
                    hands[author] = in_units(works, fold.words, size)
                else:
                    hands[author] = texts([*works.values()], fold.words, author)
            total = min(length, *map(len, pair))
            firsts = 1 + ((np.arange(MIXTURES) + rng.random(MIXTURES)) / MIXTURES * (total - 1))
            parts = [
                [passage(work, n, rng)[:n] for work, n in zip(pair, (m, total - m), strict=True)]
                for m in [*firsts.astype(int), total, 0]
            ]
            listed = np.array([[np.sum(run < len(fold.words)) for run in runs] for runs in parts])
            planted = texts([np.concatenate(runs) for runs in parts], fold.words)
            for model, population in fold.models().items():
                table = mx.attribution_table(planted, hands, population=population, prior_other=0)
                yield {"model": model, "list": len(fold.words)} | {
                    "references": "in units" if size else "whole works",
                    "share": listed[:, 0] / listed.sum(axis=1),
                    "solo": np.arange(len(parts)) >= MIXTURES,
                    **{name: table[name].to_numpy() for name in ("mean", "lower", "upper")},
                }


def score(rows):
    miss = np.maximum(rows["lower"] - rows["share"], rows["share"] - rows["upper"]).clip(lower=0)
    mixed = ~rows["solo"]
    return {
        "mixtures": mixed.sum(),
        "covered": mean(miss[mixed] == 0),
        "interval score": mean((rows["upper"] - rows["lower"] + 20 * miss)[mixed]),
        "mean error": mean((rows["mean"] - rows["share"]).abs()[mixed]),
        "solo texts covered": mean(miss[~mixed] == 0),
    }


def tables(board):
    found = board.run(trials, ["federalist", "british-fiction"])
    keys = ["corpus", "model", "references", "list"]
    yield Table("90% intervals for a share", scored(found, keys, score).sort_index())
