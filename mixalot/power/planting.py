"""Texts of known make-up, planted from real passages, from urns or from the model of style."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from mixalot.core.arrays import Floats, Ints, log_domain, running_totals
from mixalot.core.style.draws import moved, new_work
from mixalot.core.style.terms import Style
from mixalot.core.urn.source import Urn


@dataclass(frozen=True)
class Scattered:
    """A Dirichlet profile that gives each unit rates of its own."""

    urn: Urn


@dataclass(frozen=True, eq=False)
class Drawn:
    """A hand of the model of style. For each text it is drawn about `rates`, with `variances`."""

    style: Style
    rates: Floats
    variances: Floats
    amount: tuple[float, float] = (0, -np.inf)  # Their log multiple's centre and log spread.

    def author(self, rng: np.random.Generator) -> Floats:
        """Draw the hand's rates."""
        # A centre above zero serves the scoring. Real authors are no farther apart than the style
        # says, and to draw them so would overstate the power.
        centre, spread = min(self.amount[0], 0), np.exp(self.amount[1])
        amount = np.exp(centre + np.clip(spread * rng.standard_t(2), -3, 3))
        return moved(self.style, self.rates, amount * self.variances, rng)


# An array is one real work, with a row for each unit in reading order.
type Source = Ints | Urn | Scattered | Drawn


def take_turns(choices: int, draws: int, rng: np.random.Generator) -> Ints:
    """Draw from ``range(choices)`` in shuffled rounds, each choice once a round."""
    rounds = np.tile(np.arange(choices), (-(-draws // max(choices, 1)), 1))
    return rng.permuted(rounds, axis=1).ravel()[:draws]


def holding(sources: Sequence[Source], tokens: int) -> Ints:
    """Find the sources that can give a passage of `tokens` tokens."""
    sizes = np.array([s.sum() if isinstance(s, np.ndarray) else np.inf for s in sources])
    return np.flatnonzero(sizes >= tokens)


@log_domain
def passage(
    source: Source, sizes: ArrayLike, rng: np.random.Generator, whole_rows: bool = False
) -> Ints:
    """Draw consecutive units of `sizes` tokens from a source that holds so many, a row each.

    A real passage starts at a random token and uses no token twice. Counts do not record the order
    within a row, so the part of a row that a unit needs is a random sample of it. Units that split
    a row between them are more alike than real neighbours. With `whole_rows`, each inner edge
    moves to the nearest end of a row, which can leave a unit empty.
    """
    lengths = np.atleast_1d(np.asarray(sizes, dtype=np.int64))
    if isinstance(source, Drawn):
        return new_work(source.style, source.author(rng), lengths, rng)
    if isinstance(source, Scattered):
        return rng.multinomial(lengths, rng.dirichlet(source.urn.parameters, len(lengths)))
    if isinstance(source, Urn):
        rates = rng.dirichlet(source.parameters) if source.step else source.parameters
        return rng.multinomial(lengths, rates)
    row_ends = source.sum(axis=1).cumsum()
    edges = rng.integers(row_ends[-1] - lengths.sum() + 1) + running_totals(lengths)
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


def splice(
    first: Source, second: Source, cut: int, share: float, sizes: Ints, rng: np.random.Generator
) -> Ints:
    """Plant units of about `sizes` tokens, where `second` writes a `share` of those after `cut`.

    Real units are whole rows, so that they scatter as real ones do.
    """
    if isinstance(first, Drawn) and isinstance(second, Drawn):
        # One drift runs through the text. Two would make a seam even between hands that are alike.
        shares = share * (np.arange(len(sizes)) >= cut)[:, None]
        rates = (1 - shares) * first.author(rng) + shares * second.author(rng)
        return new_work(first.style, rates, sizes, rng)
    units = passage(first, sizes[:cut] if share == 1 else sizes, rng, whole_rows=True)
    if share == 0:
        return units
    later = passage(second, sizes[cut:], rng, whole_rows=True)
    if share < 1:
        later = rng.binomial(units[cut:], 1 - share) + rng.binomial(later, share)
    return np.concatenate([units[:cut], later])


def stretched(sizes: Ints, tokens: int) -> Ints:
    """Scale `sizes` to add up to `tokens`, by rounding their running total."""
    ends = np.rint(sizes.cumsum() * (tokens / sizes.sum()))
    return np.asarray(np.diff(ends, prepend=0), dtype=np.int64)
