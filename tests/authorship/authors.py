"""Invented authors, whose works each have rates of their own."""

import numpy as np
import pandas as pd

WORDS = [f"w{i}" for i in range(40)]


class Authors:
    def __init__(self, hands=2, contrast=0.3, seed=0):
        self.rng = np.random.default_rng(seed)
        shape = (hands, len(WORDS))
        self.rates = np.exp(contrast * self.rng.normal(size=shape)) / np.arange(3, 3 + len(WORDS))

    def work(self, hand):
        """The rates of a new work."""
        rates = self.rates[hand] * np.exp(0.12 * self.rng.normal(size=len(WORDS)))
        return rates / rates.sum()

    def text(self, tokens):
        """A text to which each hand gives its number of `tokens`."""
        parts = [self.rng.multinomial(n, self.work(hand)) for hand, n in enumerate(tokens)]
        return pd.Series(sum(parts), index=WORDS)

    def units(self, writers, sizes):
        works = np.array([self.work(hand) for hand in range(len(self.rates))])
        return pd.DataFrame(self.rng.multinomial(sizes, works[writers]), columns=WORDS)

    def references(self, works=6, units=4, size=500):
        return {
            name: pd.concat(
                [self.units([hand] * units, size) for _ in range(works)],
                keys=range(works),
                names=["work", "unit"],
            )
            for hand, name in enumerate("ABCDEFGHIJ"[: len(self.rates)])
        }
