"""Texts of known make-up, for the tests of other calls."""

import numpy as np
import pandas as pd

from mixalot.common.counts import as_tables
from mixalot.common.works import Works
from mixalot.power.planting import take_turns


def held_out(references, draws, rng):
    """Yield `draws` times a work of each hand to plant from, and the references without them.

    A hand's works take turns in a random order, so that all are used about equally often.
    """
    hands = {hand: Works(table) for hand, table in as_tables(references, "references").items()}
    turns = [take_turns(len(works), draws, rng) for works in hands.values()]
    for chosen in zip(*turns, strict=True):
        picks = list(zip(hands.items(), chosen, strict=True))
        yield (
            [works[i] for (_, works), i in picks],
            {hand: without(works, i) for (hand, works), i in picks},
        )


def without(works, position):
    """The references with every row of one work left out."""
    table = works.table
    kept = table.works()[0] != position
    return pd.DataFrame(table.values[kept], index=table.rows[kept], columns=table.columns)


def switching_hands(units, hands, rate, rng):
    """Draw a hand for each unit: after a unit another hand takes over with probability `rate`."""
    steps = rng.integers(1, hands, size=units) * (rng.random(units) < rate)
    return np.asarray((rng.integers(hands) + steps.cumsum()) % hands)
