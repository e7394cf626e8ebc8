"""One source or more: runs of one work, splices of two authors, and authors who return."""

import numpy as np
import pandas as pd

import mixalot as mx
from benchmarks import baselines
from benchmarks.accuracy.board import (
    Table,
    calibration,
    log10_odds,
    mean,
    pooled_and_by_corpus,
    scored,
)
from benchmarks.accuracy.folds import units

# Units, words in a unit, words listed, and the solo texts and splices from each corpus.
SHAPES = [
    (10, 500, 300, 9),
    (10, 5000, 1000, 9),
    (20, 1000, 1000, 9),
    (30, 500, 70, 9),
    (30, 2000, 70, 36),
    (30, 2000, 300, 18),
    (120, 500, 300, 9),
]
SHAPE = ["units", "words a unit", "list"]
TURNS = {"ABA": [0, 1, 0], "ABAB": [0, 1, 0, 1]}


def answers(fold, text):
    for model, population in fold.models().items():
        found = mx.segment(text, population=population)
        odds = log10_odds(found.n_segments.drop(1).sum(), found.n_segments[1])
        yield {"model": model, "odds": odds, "cut": found.boundaries().argmax() + 1}


def splices(fold):
    """Solo runs, and splices cut anywhere in the middle three fifths."""
    for n, size, k, draws in SHAPES:
        for rng in fold.draws(draws, "segment", n, size):
            seam = rng.integers(n // 5, 4 * n // 5 + 1)
            pair = [fold.plant(np.arange(n) >= first, size, rng)[0] for first in (n, seam)]
            if any(planted is None for planted in pair):
                continue
            for spliced, planted in enumerate(pair):
                text = units(planted, fold.words[:k])
                row = dict(zip(SHAPE, (n, size, k), strict=True))
                row |= {"spliced": bool(spliced), "seam": seam}
                for answer in answers(fold, text):
                    yield row | answer
                for kernel in ("linear", "cosine"):
                    gain, cut = baselines.best_cut(text, kernel)
                    yield row | {"model": "ruptures", "kernel": kernel, "odds": gain, "cut": cut}


def returns(fold):
    for size, k in [(500, 300), (2000, 70), (2000, 1000)]:
        for name, turns in TURNS.items():
            for rng in fold.draws(6, name, size):
                planted, _ = fold.plant(np.repeat(turns, 10), size, rng)
                if planted is not None:
                    for answer in answers(fold, units(planted, fold.words[:k])):
                        yield answer | {"words a turn": 10 * size, "list": k}


def verdicts(rows, threshold=0):
    solo, spliced = rows[~rows["spliced"]], rows[rows["spliced"]]
    return {
        "texts": len(rows),
        "solo texts divided": mean(solo["odds"] > threshold),
        "splices divided": mean(spliced["odds"] > threshold),
        "cuts exact": mean(spliced["cut"] == spliced["seam"]),
    }


def score(rows):
    return verdicts(rows) | calibration(rows["odds"], rows["spliced"])


def score_ruptures(rows):
    """It gives no verdict, so it gets the kernel and the threshold that hindsight would choose."""
    found = (
        verdicts(own, own["odds"][~own["spliced"]].quantile(0.95))
        for _, own in rows.groupby("kernel")
    )
    return max(found, key=lambda row: row["splices divided"])


def score_returns(rows):
    denied = rows["odds"] < log10_odds(0.05, 0.95)
    return {
        "texts": len(rows),
        "divided": mean(rows["odds"] > 0),
        "denied above 0.95": mean(denied),
    }


def tables(board):
    found = board.run(splices)
    if found.empty:
        return
    peers = found["model"] == "ruptures"
    yield Table("Solo texts and splices", scored(found[~peers], ["model"], score))
    keys = ["model", *SHAPE]
    yield from pooled_and_by_corpus("Each shape", found[~peers], keys, score, detail=True)
    theirs = scored(found[peers], keys, score_ruptures).sort_index()
    yield Table("Each shape, by ruptures", theirs, detail=True)
    usual = scored(found[~peers], keys, verdicts).sort_index()
    usual = pd.concat([usual, theirs]).query("units == 30 and `words a unit` == 2000")
    if not usual.empty:
        yield Table("30 units of 2,000 words", usual.droplevel(SHAPE[:2]))
    keys = ["model", "words a turn", "list"]
    yield from pooled_and_by_corpus("ABA and ABAB", board.run(returns), keys, score_returns)
