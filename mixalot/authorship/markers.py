"""The words that mark one hand off from another, or from the population."""

from collections.abc import Hashable, Mapping
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import betainc, fdtri

from mixalot.authorship.references import References
from mixalot.common.arguments import one_of, probability
from mixalot.common.counts import OTHER, Counts
from mixalot.common.results import Result
from mixalot.core.arrays import Floats, log_domain
from mixalot.models.populations import PopulationLike, resolved
from mixalot.models.shares import tails
from mixalot.plots.canvas import Axes
from mixalot.plots.checks import ratio_intervals

_SHOWN, _DRAWN = 5, 12
_UNEVEN = 1.5  # Rows that differ in length by this factor tilt Zeta towards the longer.


class MarkerWords(Result):
    """How much more or less than another a hand uses each word.

    Attributes
    ----------
    hand, against : label
        The two sides. `against` is None for the population.
    population : str
        The population and the number of words that the answer rests on.
    confidence : float
        The probability of each interval.
    """

    hand: Hashable
    against: Hashable
    population: str
    confidence: float
    _words: pd.DataFrame
    _uneven: bool

    def summary(self) -> str:
        """List the surest markers on each side."""
        lines = [f"{self._title}, with {self.confidence:.0%} intervals, under {self.population}"]
        lines += [
            f"  {word!s:>12}: {row.ratio:.2f} times as often ({row.lower:.2f} to {row.upper:.2f})"
            + f"; Zeta {row.zeta:.2f}" * (self.against is not None)
            for word, row in self._ends(_SHOWN).iterrows()
        ]
        if self._uneven:
            lines.append("The rows differ in length, which tilts Zeta: count with one size=.")
        return "\n".join(lines)

    def to_frame(self) -> pd.DataFrame:
        """Give a row per word, from the surest that the hand favours to the surest that it avoids.

        ``rate`` and ``rate_against`` are as counted, per 1,000 tokens of the listed words.
        ``ratio`` is the median of the ratio of the true rates, from ``lower`` to ``upper``, and
        ``probability`` is that of its being over 1. ``zeta`` is Craig's: the share of the hand's
        rows that have the word, plus the share of the other's that lack it, so that 1 is neutral.
        """
        return self._words.copy()

    def plot(self, ax: Axes | None = None) -> Axes:
        """Draw the surest markers on each side, with their intervals and their Zetas."""
        label = f"{self._title}: ratio of rates, with its {self.confidence:.0%} interval"
        return ratio_intervals(self._ends(_DRAWN), label, ax)

    @property
    def _title(self) -> str:
        return f"{self.hand} against {'the population' if self.against is None else self.against}"

    def _ends(self, most: int) -> pd.DataFrame:
        return self._words.drop(self._words.index[most:-most])


@log_domain
def marker_words(
    references: Mapping[Any, Counts],
    hand: Hashable,
    against: Hashable = None,
    *,
    population: PopulationLike = None,
    confidence: float = 0.9,
) -> MarkerWords:
    r"""Find the words that one hand uses more, or less, than another or than the population.

    Parameters
    ----------
    references, population
        As for `attribute`, though one hand is enough. For Zeta, count in units of one size.
    hand, against : label
        Two of the hands. Without `against`, the other side is the population's usual author.
    confidence : float
        The probability of each interval.

    Notes
    -----
    The style model gives a word of rate :math:`p` the variance :math:`pa` among authors, and
    :math:`p v_i` in work :math:`i` about its author. With the rates :math:`r_i` of the works,
    an author's own is taken as Gamma with shape :math:`p / a + \sum r_i / v_i` and inverse scale
    :math:`1 / a + \sum 1 / v_i`. So a word that fills one long work is weak evidence.

    Examples
    --------
    >>> references = {"A": [[62, 20, 18], [58, 21, 21]], "B": [[21, 59, 20], [19, 62, 19]]}
    >>> marker_words(references, "A", "B").to_frame().index.tolist()
    [0, 2, 1]
    """
    known, confidence = References.of(references, population), probability(confidence, "confidence")
    own = one_of(hand, "hand", known.hands)
    shape, exposure, rate, sizes, present = _usage(known, own)
    if against is not None:
        if (other := one_of(against, "against", known.hands)) == own:
            raise ValueError(f"hand and against are both {hand!r}. Name two hands.")
        shape_2, exposure_2, rate_2, sizes_2, present_2 = _usage(known, other)
    elif population is None or (prior := known.meeting.prior) is None:
        raise ValueError(
            "The generic population has no rates of its own. Name a second hand with against=, "
            "or pass population=."
        )
    else:
        exposure_2, rate_2 = len(resolved(population).authors) / prior.author, prior.rates
        shape_2, sizes_2, present_2 = exposure_2 * rate_2, sizes, np.full(len(rate), np.nan)
    # A ratio of two Gamma variables, each over its mean, has Fisher's F distribution.
    ratios = fdtri(2 * shape, 2 * shape_2, np.r_[0.5, tails(confidence)][:, None])
    ratios *= (shape / exposure) / (shape_2 / exposure_2)
    columns: dict[str, Any] = {"rate": 1000 * rate, "rate_against": 1000 * rate_2}
    columns |= zip(("ratio", "lower", "upper"), ratios, strict=True)
    # Both tails, so that words whose probabilities round to 1 can still be ranked.
    more = betainc(shape_2, shape, exposure_2 / (exposure + exposure_2))
    less = betainc(shape, shape_2, exposure / (exposure + exposure_2))
    columns |= {"probability": more, "zeta": present + 1 - present_2}
    order = np.lexsort([-ratios[0], np.log(less) - np.log(more)])
    labels = known.lead.columns[known.meeting.columns]
    words = pd.DataFrame(columns, labels).iloc[order].drop(OTHER, errors="ignore")
    uneven = bool(abs(np.log(sizes / sizes_2)) > np.log(_UNEVEN))
    return MarkerWords(hand, against, known.meeting.note, confidence, words, uneven)


def _usage(known: References, hand: int) -> tuple[Floats, Floats, Floats, float, Floats]:
    """A hand's Gamma shape and exposure, rates, usual length of row, and rows with each word."""
    style, own = known.style, np.flatnonzero(known.hand == hand)
    totals, rows = known.totals[own], np.vstack([known.works[i] for i in own])
    tokens = totals.sum(axis=1)
    worth = 1 / (style.work + style.noise(tokens))  # Each work, in independent tokens.
    shape = style.rates / style.author + (worth * totals / tokens[:, None]).sum(axis=0)
    exposure, rates = 1 / style.author + worth.sum(axis=0), totals.sum(axis=0) / tokens.sum()
    return shape, exposure, rates, float(np.median(rows.sum(axis=1))), (rows > 0).mean(axis=0)
