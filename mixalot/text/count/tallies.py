"""Counts of runs of numbered symbols, by unit. Arrays in, arrays out."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from mixalot.core.arrays import Ints

END = 0  # The symbol after each text, which no run may cross.
PART = 500_000
# Odd, so that multiplying keeps keys distinct. It spreads them over pandas' hash table.
_SCATTER = np.int64(0x1E3779B97F4A7C15)


class Tally(NamedTuple):
    """How often each run of symbols occurs in each row. Entries for one row and run add up."""

    rows: Ints
    grams: NDArray[np.int32]  # A run of symbols for each entry.
    counts: Ints


def number_rows(columns: Sequence[Ints]) -> tuple[Ints, Ints]:
    """Number the distinct rows of `columns` in order of appearance, and point to one of each.

    Of several columns, none may hold a negative number.
    """
    keys = columns[0]
    for column in columns[1:]:
        base = int(column.max(initial=0)) + 1
        if (int(keys.max(initial=0)) + 1) * base >= 2**63:
            keys = pd.factorize(keys)[0]
        keys = keys * np.int64(base) + column
    codes, distinct = pd.factorize(keys * _SCATTER, size_hint=min(len(keys) // 4, 2**16) + 1)
    examples = np.empty(len(distinct), dtype=np.int64)
    examples[codes] = np.arange(len(codes))
    return codes.astype(np.int64, copy=False), examples


def tally(symbols: Ints, rows: Ints, ngram: int) -> Iterator[Tally]:
    """Count each run of `ngram` symbols in the row where it starts, a part at a time."""
    for start in range(0, len(symbols), PART):
        part = slice(start, start + PART + ngram - 1)
        yield _tally_part(symbols[part], rows[part], ngram)


def _tally_part(symbols: Ints, rows: Ints, ngram: int) -> Tally:
    if ngram == 1:  # Sorting is several times faster than hashing, where one key says it all.
        bits = int(symbols.max()).bit_length()
        keys, counts = np.unique(rows << bits | symbols, return_counts=True)
        words = (keys & (1 << bits) - 1).astype(np.int32)
        return Tally(keys[words != END] >> bits, words[words != END, None], counts[words != END])
    starts = max(len(symbols) - ngram + 1, 0)
    codes, examples = number_rows([rows[:starts], *(symbols[i:][:starts] for i in range(ngram))])
    grams = symbols[examples[:, None] + np.arange(ngram)].astype(np.int32)
    inside = (grams != END).all(axis=1)
    return Tally(rows[examples[inside]], grams[inside], np.bincount(codes)[inside])


def join_phrases(
    symbols: Ints, rows: Ints, phrases: dict[tuple[int, ...], int]
) -> tuple[Ints, Ints]:
    """Replace each phrase by its own symbol, from left to right and the longest first."""
    lengths = sorted({len(phrase) for phrase in phrases}, reverse=True)
    firsts, seconds = ([phrase[i] for phrase in phrases] for i in (0, 1))
    starts = np.flatnonzero(np.isin(symbols[:-1], firsts) & np.isin(symbols[1:], seconds))
    joined, kept = symbols.copy(), np.full(len(symbols), True)
    for start in starts.tolist():
        for length in lengths if kept[start] else ():
            if (symbol := phrases.get(tuple(symbols[start : start + length].tolist()))) is not None:
                joined[start], kept[start + 1 : start + length] = symbol, False
                break
    return joined[kept], rows[kept]
