"""The works of known authorship on which an attribution is calibrated."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from mixalot.authorship.projections import Sample
from mixalot.common.counts import Counts, Table, as_tables, quoted
from mixalot.common.works import Works
from mixalot.core.arrays import Bools, Ints
from mixalot.core.limits import check_limit

MAX_HANDS = 40
MAX_HAND_WORDS = 200_000
MAX_REFERENCE_CELLS = 25_000_000

# More passages than this would add time and little else, so they are made longer.
_MOST_PASSAGES = 800


@dataclass(frozen=True, eq=False)
class References:
    """The hands' works, checked, on the words that they use."""

    hands: tuple[Hashable, ...]
    lead: Table
    used: Bools
    works: list[Ints]
    hand: Ints

    @classmethod
    def of(cls, references: Mapping[Any, Counts]) -> Self:
        """Check that there are enough hands and works to calibrate on."""
        tables = as_tables(references, "references")
        if len(tables) < 2:
            raise ValueError(
                f"references has only {quoted(tables)}, and needs two hands or more. To test a "
                "text against one author with no rival, use mixalot.verify."
            )
        check_limit(len(tables), MAX_HANDS, "hands", "Keep the likeliest candidates.")
        used = np.any([table.values.any(axis=0) for table in tables.values()], axis=0)
        remedy = "Keep the most frequent words, or the likeliest candidates."
        check_limit(int(used.sum()) * len(tables), MAX_HAND_WORDS, "hands times words", remedy)
        cells = int(used.sum()) * sum(len(table.rows) for table in tables.values())
        remedy = "Keep the most frequent words, or count in larger units."
        check_limit(cells, MAX_REFERENCE_CELLS, "cells in all the references", remedy)
        by_hand = [_works(table, used) for table in tables.values()]
        works = [work for hand in by_hand for work in hand]
        hand = np.repeat(np.arange(len(tables)), [len(hand) for hand in by_hand])
        totals = np.array([work.sum(axis=0) for work in works], dtype=float)
        # Sorted by content, so that no answer depends on the order of the hands or their works.
        keys = np.array([(totals**2).sum(axis=1), totals.sum(axis=1)])
        order = np.lexsort([*keys, hand, *(np.bincount(hand, key)[hand] for key in keys)])
        lead = next(iter(tables.values()))
        return cls(tuple(tables), lead, used, [works[i] for i in order], hand[order])

    def align(self, texts: Table) -> Table:
        """Put the words of `texts` in the order of the references."""
        return texts.aligned(self.lead.words, len(self.used), "references")

    def sample(self, tokens: float) -> Sample:
        """Join each work's rows into passages of about `tokens` tokens."""
        totals = np.array([work.sum(axis=0) for work in self.works], dtype=float)
        length = max(tokens, totals.sum() / _MOST_PASSAGES)
        parts = [_passages(work, length) for work in self.works]
        work = np.repeat(np.arange(len(parts)), [len(part) for part in parts])
        return Sample(totals, self.hand, np.vstack(parts).astype(float), work)


def _works(table: Table, used: Bools) -> list[Ints]:
    table.by_work().warn_if_empty("it is left out of the references")
    works = [rows[rows.any(axis=1)][:, used] for rows in Works(table) if rows.any()]
    if len(works) < 2:
        raise ValueError(
            f"{table.name} has {'only one work' if works else 'no listed word'}, too few to "
            "calibrate on: at least two separate works a hand are needed, and five are better, to "
            "learn how an author's works differ. Pass a row for each work, or units with an index "
            "level named 'work'. With one work, mixalot.blend gives an uncalibrated answer."
        )
    return works


def _passages(rows: Ints, length: float) -> Ints:
    """Join consecutive `rows` into two passages or more; none if the work does not divide."""
    if len(rows) == 1:
        return rows[:0]
    sizes = rows.sum(axis=1)
    middles = (sizes.cumsum() - sizes / 2) / sizes.sum()
    passage = (middles * max(round(sizes.sum() / length), 2)).astype(int)
    return np.add.reduceat(rows, np.flatnonzero(np.diff(passage, prepend=-1)))
