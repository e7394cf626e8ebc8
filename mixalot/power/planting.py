"""Texts of known make-up, planted from real passages or from profiles, and works left out.

Lengths and shares count tokens, the occurrences of listed words.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from mixalot.common.counts import Counts, as_tables
from mixalot.common.works import Works
from mixalot.core.arrays import Ints, log_domain
from mixalot.core.limits import check_limit
from mixalot.core.urn.source import Urn

MAX_SOURCE_TOKENS = 999_999_999  # The most that NumPy samples without replacement.


@dataclass(frozen=True)
class Scattered:
    """A Dirichlet profile that gives each unit rates of its own."""

    urn: Urn


# The counts of one real work, a row for each unit in reading order, or a profile.
Source: TypeAlias = Ints | Urn | Scattered


def held_out(
    references: Mapping[Any, Counts], draws: int, rng: np.random.Generator
) -> Iterator[tuple[list[Ints], dict[Any, pd.DataFrame]]]:
    """Yield `draws` times a work of each hand to plant from, and the references without them.

    A hand's works take turns in a random order, so that all are used about equally often.
    """
    hands = {hand: Works(table) for hand, table in as_tables(references, "references").items()}
    turns = [take_turns(len(works), draws, rng) for works in hands.values()]
    for chosen in zip(*turns, strict=True):
        picks = list(zip(hands.items(), chosen, strict=True))
        yield (
            [works[i] for (_, works), i in picks],
            {hand: works.without(i) for (hand, works), i in picks},
        )


def take_turns(choices: int, draws: int, rng: np.random.Generator) -> Ints:
    """Draw from ``range(choices)`` in shuffled rounds, each choice once a round."""
    rounds = np.tile(np.arange(choices), (-(-draws // choices), 1))
    return rng.permuted(rounds, axis=1).ravel()[:draws]


@log_domain
def passage(
    source: Source, sizes: ArrayLike, rng: np.random.Generator, whole_rows: bool = False
) -> Ints:
    """Draw consecutive units of `sizes` tokens from one source, a row each.

    A real passage starts at a random token and uses no token twice. Counts do not record the order
    within a row, so the part of a row that a unit needs is a random sample of it. An urn draws
    its rates once for the whole passage.

    Units that split a row between them are more alike than real neighbours. With `whole_rows`,
    each inner edge moves to the nearest end of a row, which can leave a unit empty.

    Examples
    --------
    >>> work = np.array([[3, 0], [0, 3]])
    >>> passage(work, [2, 4], np.random.default_rng(0))
    array([[2, 0],
           [1, 3]])
    """
    lengths = np.atleast_1d(np.asarray(sizes, dtype=np.int64))
    if isinstance(source, Scattered):
        return rng.multinomial(lengths, rng.dirichlet(source.urn.parameters, len(lengths)))
    if isinstance(source, Urn):
        rates = rng.dirichlet(source.parameters) if source.step else source.parameters
        return rng.multinomial(lengths, rates)
    row_ends = source.sum(axis=1).cumsum()
    check_limit(row_ends[-1], MAX_SOURCE_TOKENS, "tokens in a work", "Plant from a profile.")
    spare = row_ends[-1] - lengths.sum()
    if spare < 0:
        raise ValueError(
            f"A passage of {lengths.sum():,} tokens cannot come from a work of {row_ends[-1]:,}. "
            "Plant a shorter text, or plant from a profile."
        )
    edges = rng.integers(spare + 1) + np.r_[0, lengths.cumsum()]
    if whole_rows:
        ends = np.r_[0, row_ends].clip(edges[0], edges[-1])
        edges = ends[np.searchsorted((ends[:-1] + ends[1:]) / 2, edges)]
    return np.diff(_counts_before(source, row_ends, edges, rng), axis=0)


def _counts_before(work: Ints, row_ends: Ints, edges: Ints, rng: np.random.Generator) -> Ints:
    """Count the words before each of the rising token positions `edges`."""
    rows = np.searchsorted(row_ends, edges)
    # The rows before the first edge would add the same to every count.
    through = work[rows[0] : rows[-1] + 1].cumsum(axis=0)
    before: Ints = through[rows - rows[0]]
    unread, last_row = work[0], -1
    for i in np.flatnonzero(edges < row_ends[rows]):
        unread = unread if rows[i] == last_row else work[rows[i]]
        unread = rng.multivariate_hypergeometric(unread, row_ends[rows[i]] - edges[i])
        before[i] -= unread
        last_row = rows[i]
    return before


def mixture(
    first: Source, second: Source, share: float, tokens: int, rng: np.random.Generator
) -> Ints:
    """Plant one text of `tokens` tokens, ``round(share * tokens)`` of them by `first`."""
    part = round(share * tokens)
    return np.asarray(passage(first, part, rng)[0] + passage(second, tokens - part, rng)[0])


def alternation(
    sources: Sequence[Source], hands: ArrayLike, sizes: ArrayLike, rng: np.random.Generator
) -> Ints:
    """Plant units of `sizes` tokens, unit ``i`` by ``sources[hands[i]]``.

    Each hand's units are one passage, which resumes where it broke off.
    """
    writers = np.asarray(hands)
    lengths = np.broadcast_to(sizes, writers.shape)
    parts = [passage(source, lengths[writers == i], rng) for i, source in enumerate(sources)]
    units = np.empty((len(writers), parts[0].shape[1]), dtype=np.int64)
    units[np.argsort(writers, kind="stable")] = np.concatenate(parts)
    return units


def splice(
    first: Source,
    second: Source,
    cut: int,
    sizes: ArrayLike,
    rng: np.random.Generator,
    share: float = 1,
) -> Ints:
    """Plant units of about `sizes` tokens, the first `cut` by `first` and the rest by `second`.

    Real units are whole rows, so that they scatter as real ones do. With a `share` below one,
    `first` goes on to the end and `second` replaces only that share of its later tokens.
    """
    lengths = np.asarray(sizes)
    if share == 0:
        return passage(first, lengths, rng, whole_rows=True)
    later = passage(second, lengths[cut:], rng, whole_rows=True)
    if share == 1:
        return np.concatenate([passage(first, lengths[:cut], rng, whole_rows=True), later])
    units = passage(first, lengths, rng, whole_rows=True)
    units[cut:] = rng.binomial(units[cut:], 1 - share) + rng.binomial(later, share)
    return units


def stretched(sizes: Ints, tokens: int) -> Ints:
    """Scale `sizes` to add up to `tokens`, by rounding their running total."""
    ends = np.rint(sizes.cumsum() * (tokens / sizes.sum()))
    return np.asarray(np.diff(ends, prepend=0), dtype=np.int64)


def switching_hands(units: int, hands: int, rate: float, rng: np.random.Generator) -> Ints:
    """Draw a hand for each unit: after a unit another hand takes over with probability `rate`."""
    steps = rng.integers(1, hands, size=units) * (rng.random(units) < rate)
    return np.asarray((rng.integers(hands) + steps.cumsum()) % hands)
