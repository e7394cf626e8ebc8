"""Who wrote each unit when two authors take turns, and whether there is a second hand at all."""

from itertools import product

import numpy as np

import mixalot as mx
from benchmarks import baselines
from benchmarks.accuracy.board import (
    SURE,
    SURELY_WRONG,
    best_variants,
    calibration,
    mean,
    pooled_and_by_corpus,
)
from benchmarks.accuracy.folds import PEER_LISTS, in_units, peer, units

SIZE = 500


def turns(n, rng):
    """Hands 0 and 1, which change after one unit in ten and each have a fifth or more."""
    while True:
        hands = np.cumsum(rng.random(n) < 0.1) % 2
        if 0.2 <= hands.mean() <= 0.8:
            return hands


def aligned(found, hands):
    """Two hands with no references have no names, so they are matched to the truth as fits best."""
    return found if np.mean(found == hands) >= 0.5 else 1 - found


def alternations(fold, draws, name):
    for rng in fold.draws(draws, name):
        hands = turns(40, rng)
        planted, labels = fold.plant(hands, SIZE, rng)
        if planted is not None:
            yield hands, planted, labels


def marked(chances, found, hands):
    return {"wrong": found != hands, "stated": chances.max(axis=1), "variant": ""}


def without_references(fold):
    for hands, planted, _ in alternations(fold, 6, "unknown hands"):
        for k, (model, population) in product((300, 1000), fold.models().items()):
            found = mx.trace(units(planted, fold.words[:k]), unknown=2, population=population)
            chances = found.probabilities.to_numpy()
            row = marked(chances, aligned(chances.argmax(axis=1), hands), hands)
            yield row | {"method": model, "list": k}
        for k, scale, window in product(PEER_LISTS, baselines.SCALES, (1, 3)):
            counts = units(planted, fold.words[:k]).to_numpy()
            wrong = aligned(peer(baselines.k_means)(counts, 2, scale, window), hands) != hands
            yield {"method": "k-means", "variant": f"{k} {scale} {window}", "wrong": wrong}


def with_references(fold):
    for hands, planted, labels in alternations(fold.prolific(3), 6, "known hands"):
        known = {label[0]: in_units(fold.others(*label), fold.words, 1000) for label in labels}
        text = units(planted, fold.words)
        for k, (model, population) in product((70, 300), fold.models().items()):
            references = {author: rows.iloc[:, :k] for author, rows in known.items()}
            found = mx.trace(text.iloc[:, :k], references, unknown=0, population=population)
            chances = found.probabilities[list(known)].to_numpy()
            yield marked(chances, chances.argmax(axis=1), hands) | {"method": model, "list": k}
        for k, window, metric in product(PEER_LISTS, (1, 3, 5), ("cityblock", "cosine")):
            rows = [rows.to_numpy()[:, :k] for rows in known.values()]
            wrong = baselines.rolling_delta(text.to_numpy()[:, :k], rows, window, metric) != hands
            yield {"method": "rolling Delta", "variant": f"{k} {window} {metric}", "wrong": wrong}


def second_hands(whole_fold):
    fold, words = whole_fold.prolific(2), whole_fold.words[:300]
    for rng in fold.draws(6, "second hand"):
        pair = [fold.plant(hands, SIZE, rng) for hands in ([0] * 30, turns(30, rng))]
        if any(planted is None for planted, _ in pair):
            continue
        for planted, labels in pair:
            known = {"known": in_units(fold.others(*labels[0]), words, 1000)}
            for given, references in {"none": None, "one hand's": known}.items():
                for model, population in fold.models().items():
                    found = mx.trace(units(planted, words), references, population=population)
                    yield {"model": model, "references": given, "joint": len(labels) > 1} | {
                        "odds": found.log10_bayes_factor(),
                        "divided": found.n_hands.idxmax() > 1,
                    }


def score_units(rows):
    return {
        "units": len(rows),
        "wrong": mean(rows["wrong"]),
        "expected wrong": 1 - mean(rows["stated"]),
        SURELY_WRONG: mean(rows["wrong"] & (rows["stated"] > SURE)),
        "peer wrong": mean(rows["peer wrong"]),
        "ratio": rows["wrong"].sum() / max(rows["peer wrong"].sum(), 1),
    }


def score_second_hands(rows):
    return {
        "texts": len(rows),
        "solo texts divided": mean(rows["divided"][~rows["joint"]]),
        "second hands found": mean(rows["divided"][rows["joint"]]),
    } | calibration(rows["odds"], rows["joint"])


def beside_peer(found):
    """The rows of mixalot, each with the error rate of the peer at its best on that corpus."""
    if found.empty:
        return found
    peers = found[found["variant"] != ""].groupby(["corpus", "variant"])["wrong"].mean()
    ours = found[found["variant"] == ""].astype({"list": int}).rename(columns={"method": "model"})
    return ours.join(best_variants(peers, "corpus").rename("peer wrong"), on="corpus")


def tables(board):
    for title, trials in {
        "Two hands with no references, beside k-means": without_references,
        "Two hands with references, beside rolling Delta": with_references,
    }.items():
        found = beside_peer(board.run(trials))
        yield from pooled_and_by_corpus(title, found, ["model", "list"], score_units)
    found, keys = board.run(second_hands), ["model", "references"]
    yield from pooled_and_by_corpus("Is there a second hand?", found, keys, score_second_hands)
