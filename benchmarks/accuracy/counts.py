"""Counts that are not text: multinomial and Dirichlet-multinomial rows, of one source or two."""

from itertools import product

import numpy as np
import pandas as pd

import mixalot as mx
from benchmarks.accuracy.board import SURE, SURELY_WRONG, Table, mean, scored

# Tokens in a row, the concentration of its rates for each category, and the second source's change.
KINDS = {
    "multinomial, 2% change": (100_000, None, 0.02),
    "multinomial, 30% change": (1000, None, 0.3),
    "Dirichlet-multinomial, 50% change": (1000, 30, 0.5),
}
CALLS = {
    "segment": (30, lambda rows: mx.segment(rows).n_segments),
    "group": (10, lambda rows: mx.group(rows).n_groups),
}


def simulated(n, k, sources, tokens, concentration, change, rng):
    """In the second half of the rows, a second source raises and lowers alternate categories."""
    rates = np.tile(rng.dirichlet(np.full(k, 5)), (n, 1))
    rates[n // 2 :] *= 1 + (sources - 1) * change * (-1) ** np.arange(k)
    rates /= rates.sum(axis=1, keepdims=True)
    if concentration:
        rates = [rng.dirichlet(concentration * k * row) for row in rates]
    return rng.multinomial(tokens, rates)


def trials(draws):
    for call, kind, sources, k, draw in product(CALLS, KINDS, (1, 2), (2, 10, 50), range(draws)):
        n, posterior = CALLS[call]
        rng = np.random.default_rng([k, sources, draw])
        found = posterior(simulated(n, k, sources, *KINDS[kind], rng))
        yield {"call": call, "counts": kind, "sources": sources, "categories": k} | {
            "right": found.idxmax() == sources,
            "for truth": found[sources],
        }


def score(rows):
    return {
        "tables": len(rows),
        "number of sources right": mean(rows["right"]),
        "mean probability of it": mean(rows["for truth"]),
        SURELY_WRONG: mean(rows["for truth"] < 1 - SURE),
    }


def tables(board):
    found = pd.DataFrame(trials(2 if board.quick else 8))
    yield Table("Simulated counts", scored(found, ["call", "counts", "sources"], score))
    yield Table("By categories", scored(found, ["call", "categories", "sources"], score), True)
