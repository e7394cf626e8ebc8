"""Which excerpts share an author. Each excerpt is 5,000 words of a different work."""

import numpy as np
import pandas as pd
from sklearn.metrics import adjusted_rand_score

import mixalot as mx
from benchmarks import baselines
from benchmarks.accuracy.board import (
    SURE,
    SURELY_WRONG,
    Table,
    best_variants,
    mean,
    scored,
    with_means,
)
from benchmarks.accuracy.folds import PEER_LISTS, passage, peer, shuffled, texts

# Authors, the most works by each, words listed, and the sets from each corpus.
HEADLINE = (8, 3, 1000, 9)
SETTINGS = [
    HEADLINE,
    (8, 3, 70, 3),
    (3, 3, 300, 6),
    (1, 3, 300, 6),
    (2, 16, 300, 3),
    (7, 1, 300, 3),
]


def sets(fold, n_authors, works, draws):
    """Excerpts of up to so many `works` by each author, in a random order, and their authors."""
    for rng in fold.draws(draws, "group", n_authors):
        # Authors with most of those works come first.
        enough = {author: len(own) > works // 2 for author, own in fold.authors.items()}
        authors = sorted(shuffled(fold.authors, rng), key=enough.get, reverse=True)
        excerpts = [
            (passage(work, 5000, rng), author)
            for author in authors[:n_authors]
            for work in shuffled(fold.authors[author].values(), rng)[:works]
        ]
        yield zip(*shuffled(excerpts, rng), strict=True)


def trials(fold):
    for n_authors, works, k, draws in SETTINGS:
        for excerpts, authors in sets(fold, n_authors, works, draws):
            if len(authors) < 2:
                continue
            pairs, n = np.triu_indices(len(authors), 1), len(set(authors))
            for model, population in fold.models().items():
                found = mx.group(texts(excerpts, fold.words[:k]), population=population)
                yield {"method": model, "authors": n_authors, "works": works, "list": k} | {
                    "told": adjusted_rand_score(authors, found.best(n)["group"]),
                    "not told": adjusted_rand_score(authors, found.best()["group"]),
                    "number right": found.n_groups.idxmax() == n,
                    "together": found.together.to_numpy()[pairs],
                    "same": np.equal.outer(authors, authors)[pairs],
                    "first pair": np.arange(len(pairs[0])) == 0,
                }


def peer_trials(fold):
    n_authors, works, _, draws = HEADLINE
    for excerpts, authors in sets(fold, n_authors, works, draws):
        for k in PEER_LISTS:
            counts = texts(excerpts, fold.words[:k]).to_numpy()
            n = len(set(authors))
            found = {
                ("k-means", s): peer(baselines.k_means)(counts, n, s) for s in baselines.SCALES
            }
            found["Ward", ""] = baselines.ward(counts, n)
            for (name, scale), groups in found.items():
                told = adjusted_rand_score(authors, groups)
                yield {"method": name, "variant": f"{k} {scale}", "told": told}


def score(pairs):
    each_set = pairs[pairs["first pair"]]
    for_truth = pairs["together"].where(pairs["same"], 1 - pairs["together"])
    return {
        "sets": len(each_set),
        "Rand index, told": mean(each_set["told"]),
        "Rand index, not told": mean(each_set["not told"]),
        "number right": mean(each_set["number right"]),
        f"pairs {SURELY_WRONG}": mean(for_truth < 1 - SURE),
    }


def reliability(pairs):
    return {"pairs": len(pairs), "stated": mean(pairs["together"]), "true": mean(pairs["same"])}


def tables(board):
    found = board.run(trials)
    headline = found.query(f"`first pair` and authors == {HEADLINE[0]} and list == {HEADLINE[2]}")
    ours = headline.groupby(["corpus", "method"], sort=False)[["told", "not told"]].mean()
    peers = (
        board.run(peer_trials).groupby(["corpus", "method", "variant"], sort=False)["told"].mean()
    )
    table = 1 - best_variants(1 - peers, ["corpus", "method"]).unstack()
    table = table.join(ours["told"].unstack())
    table = with_means(table.join(ours["not told"].unstack().add_suffix(", not told")))
    table["shortfall ÷ Ward's"] = (1 - table["population"]) / (1 - table["Ward"])
    yield Table("Eight authors: adjusted Rand index", table)
    yield Table(
        "Other sets", scored(found, ["method", "authors", "works", "list"], score).sort_index()
    )

    bands = {
        0.1: "to 0.1",
        0.5: "0.1 to 0.5",
        0.8: "0.5 to 0.8",
        0.97: "0.8 to 0.97",
        2: "over 0.97",
    }
    found["probability"] = pd.cut(found["together"], [-1, *bands], labels=list(bands.values()))
    table = scored(found, ["method", "probability"], reliability).sort_index()
    yield Table("Pairs that share an author", table)
