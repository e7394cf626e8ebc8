"""Errors and calibration of `trace` on planted alternations, beside rolling Burrows's Delta."""

import numpy as np
import pandas as pd

import mixalot as mx
from benchmarks.baselines import rolling_delta
from benchmarks.bench_attribute_accuracy import authors_of, folds
from benchmarks.harness import novels, show
from mixalot.power.planting import alternation, switching_hands
from mixalot.text.count.wordlists import MOSTELLER_WALLACE

WINDOWS = (1, 3, 5, 9)
BINS = [0, 0.7, 0.9, 0.99, 1]


def joined(rows, whole):
    """The references as whole works, or in units of 1,000 words."""
    keys = [rows.index.get_level_values("work")]
    return rows.groupby(keys if whole else [*keys, rows.index.get_level_values("unit") // 5]).sum()


def study(name, left_out, plan, rng, whole=False, model="switching"):
    """Plant a text in each fold by `plan`, which draws the hand and the size of each unit."""
    units, covered = [], []
    for works, rest in left_out:
        writers, sizes = plan()
        text = alternation(works, writers, sizes, rng)
        given = {hand: joined(rows, whole) for hand, rows in rest.items()}
        found = mx.trace(text, given, model=model)
        chances, rows = found.probabilities.to_numpy(), [r.to_numpy() for r in given.values()]
        errors = {window: rolling_delta(text, rows, window) != writers for window in WINDOWS}
        errors |= {"said": chances.max(axis=1), "wrong": chances.argmax(axis=1) != writers}
        units.append(pd.DataFrame(errors))
        lower, upper = found.share(found.hands[0]).interval()
        covered.append(lower - 0.001 <= text[writers == 0].sum() / text.sum() <= upper + 0.001)
    table = pd.concat(units)
    means = table.mean()
    rival = means[list(WINDOWS)].min()
    row = {"texts": name, "units": len(table), "errors": means["wrong"]}
    row |= {"expected": 1 - means["said"], "Delta, best window": rival}
    return row | {"ratio": means["wrong"] / rival, "share covered": np.mean(covered)}, table


def main():
    rng = np.random.default_rng(2718)
    # Planted units are cut from these rows, so the rows must be much the shorter.
    few = authors_of(mx.count(novels(), MOSTELLER_WALLACE, size=200))
    many = authors_of(mx.count(novels(), 300, size=200))

    def turns(tokens, rate=0.1, hands=2):
        return lambda: (switching_hands(50, hands, rate, rng), tokens)

    def uneven():
        return switching_hands(30, 2, 0.2, rng), rng.lognormal(6, 0.8, 30).astype(int) + 10

    def seam():
        return (np.arange(50) >= rng.integers(1, 50)).astype(int), 420

    results = [
        study("70 words", folds(few, 6, rng), turns(420), rng),
        study("70 words, whole works", folds(few, 6, rng), turns(420), rng, whole=True),
        study("70 words, half the length", folds(few, 3, rng), turns(210), rng),
        study("70 words, switching at 0.3", folds(few, 3, rng), turns(420, 0.3), rng),
        study("70 words, uneven units", folds(few, 3, rng), uneven, rng),
        study("70 words, four hands", folds(few, 3, rng, hands=4), turns(420, hands=4), rng),
        study("70 words, one hand only", folds(few, 3, rng), turns(420, 0), rng),
        study("70 words, one seam", folds(few, 3, rng), seam, rng, model="seam"),
        study("300 words", folds(many, 3, rng), turns(660), rng),
    ]
    show("Planted alternations in novels", [row for row, _ in results])
    units = pd.concat([table for _, table in results], ignore_index=True)
    bins = units.groupby(pd.cut(units["said"], BINS).rename("probability"), observed=True)
    right = 1 - bins["wrong"].mean()
    show("Reliability", {"units": bins.size(), "stated": bins["said"].mean(), "right": right})


if __name__ == "__main__":
    main()
