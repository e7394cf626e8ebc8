"""Who wrote a text, and in what shares, calibrated on works of known authorship."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from mixalot.authorship.gauges import Gauge, Reading, rung
from mixalot.authorship.measured_shares import MeasuredShare, moments, quantiles
from mixalot.authorship.references import References
from mixalot.authorship.verdicts import CELLS, Verdicts
from mixalot.common.arguments import one_of, probability
from mixalot.common.counts import Counts, Labels, Table, as_table, as_text, quoted
from mixalot.common.loops import tracked
from mixalot.common.results import LN10, Result, counted
from mixalot.core.arrays import Bools, Floats, Ints, log_domain
from mixalot.core.edges import pairs_of
from mixalot.models.influences import Influence
from mixalot.models.shares import tails

if TYPE_CHECKING:
    from matplotlib.axes import Axes

FITS_NONE_BELOW = 0.02
_COLUMNS = ("mean", "std", "lower", "upper", "best", "fit_pvalue", "fits_none", "tokens")
_BATCH_CELLS = 300_000


@dataclass(frozen=True, eq=False, repr=False)
class Attribution(Result):
    """The calibrated answer to who wrote one text.

    Attributes
    ----------
    hands : tuple
        The candidates.
    prior_joint : float
        The prior probability of joint work.
    """

    hands: tuple[Hashable, ...]
    prior_joint: float
    _text: Table
    _used: Bools
    _gauge: Gauge

    @property
    def tokens(self) -> int:
        """The number of listed words in the text."""
        return int(self._text.tokens[0])

    @property
    @log_domain
    def probabilities(self) -> "pd.Series[float]":
        """The probability that each hand wrote the text alone, and that it is ``"joint"``."""
        alone, pairs = self._verdicts.probabilities(self.prior_joint)
        index = hand_index([*self.hands, "joint"])
        return pd.Series(np.append(alone, pairs.sum()), index=index, name="probability")

    @property
    @log_domain
    def pairs(self) -> "pd.Series[float]":
        """The probability of joint work by each pair of hands. They add up to ``"joint"``."""
        levels: Any = [hand_index(self.hands)] * 2
        index = pd.MultiIndex(levels, list(pairs_of(len(self.hands))), names=["first", "second"])
        pairs = self._verdicts.probabilities(self.prior_joint)[1]
        return pd.Series(pairs[0], index=index, name="probability")

    @property
    def best(self) -> Hashable:
        """The likeliest single hand."""
        return self.hands[int(self._verdicts.alone.argmax())]

    @cached_property
    @log_domain
    def fit_pvalue(self) -> float:
        """How often a text by these hands, alone or in pairs, would fit them as badly."""
        return float(self._gauge.pvalues(self._reading)[0])

    @property
    def fits_none(self) -> bool:
        """Whether `fit_pvalue` is below 0.02: the probabilities then only rank poor candidates."""
        return self.fit_pvalue < FITS_NONE_BELOW

    @log_domain
    def share(self, hand: Hashable) -> MeasuredShare:
        """The distribution of the share of the tokens that `hand` wrote, whatever `prior_joint`."""
        return MeasuredShare(hand, self._verdicts.masses(one_of(hand, "hand", self.hands))[0])

    def log10_bayes_factor(self, hand: Hashable, against: Hashable) -> float:
        """The calibrated factor for `hand` alone over `against` alone."""
        alone = self._verdicts.alone[0] / LN10
        first, second = one_of(hand, "hand", self.hands), one_of(against, "against", self.hands)
        return float(alone[first] - alone[second])

    @log_domain
    def influence(self, hand: Hashable) -> Influence:
        """Find how the mean share of `hand` moves as each word is struck from the list.

        The other words keep their weights, and the scatter stays as it was measured.
        """
        value, position = self.share(hand).mean(), self.hands.index(hand)
        fitted, reading, counts = self._gauge.projection, self._reading, self._text.values[0]
        rates = counts[None, self._used] / self.tokens
        scores = _struck(fitted.tamed(rates, reading.tokens), rates, fitted.axes)[:, 0]
        centres = _struck(fitted.rates, fitted.rates, fitted.axes)
        without = np.full(len(counts), value)
        for batch in _batches(np.arange(len(scores)), len(self.hands)):
            same = np.zeros(len(batch), dtype=int)
            moved = Reading(scores[batch], reading.tokens[same], reading.misfit[same])
            masses = Verdicts.of(self._gauge, moved, centres[batch]).masses(position)
            without[np.flatnonzero(self._used)[batch]] = moments(masses)[0]
        return Influence.of(f"Mean share of {hand}", value, self._text.columns, counts, without)

    def summary(self) -> str:
        """Give the likeliest hands with their shares, the chance of joint work, and the fit."""
        frame, pairs = self.to_frame(), self.pairs
        shown = frame.sort_values(["mean", "probability"], ascending=False).head(8)
        lines = [f"Attribution of {counted(self.tokens, 'token')} among {len(self.hands)} hands"]
        lines += [
            f"  {hand}: probability {p:.3f} alone; share {mean:.2f} (90%: {low:.2f}-{high:.2f})"
            for hand, p, mean, _, low, high in shown.itertuples()
        ]
        first, second = pairs.index[int(pairs.argmax())]
        which = f", most likely by {first} and {second}" if len(pairs) > 1 else ""
        lines.append(f"  joint: probability {pairs.sum():.3f} (prior {self.prior_joint:g}){which}")
        if self.fits_none:
            lines.append(
                f"The text fits none of them (p = {self.fit_pvalue:.2g}): suspect another author, "
                "genre or edition."
            )
        return "\n".join(lines)

    def to_frame(self) -> pd.DataFrame:
        """Give a row per hand: its ``probability`` alone, and its share with the 90% interval."""
        frame = pd.concat([self.share(hand).to_frame() for hand in self.hands])
        frame.insert(0, "probability", self.probabilities.to_numpy()[:-1])
        return frame

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """Draw the share of the first of two hands, or the interval of each of more."""
        from mixalot.plots.shares import share_intervals

        if len(self.hands) == 2:
            return self.share(self.hands[0]).plot(ax)
        return share_intervals(self.to_frame(), "Share, with its 90% interval", ax)

    @cached_property
    @log_domain
    def _reading(self) -> Reading:
        return self._gauge.read(self._text.values, self._used)

    @cached_property
    @log_domain
    def _verdicts(self) -> Verdicts:
        return Verdicts.of(self._gauge, self._reading)


def attribute(
    text: Counts, references: Mapping[Any, Counts], *, prior_joint: float = 0.1
) -> Attribution:
    r"""Find who wrote a text, alone or jointly, with probabilities and shares that are calibrated.

    Parameters
    ----------
    text : Series or array
        The count of each word.
    references : mapping
        For each of two or more hands, the counts of at least two works of known authorship: a row
        a work, or consecutive units with an index level named ``work``. Units are better, as they
        show which words move together.
    prior_joint : float
        The prior probability that two hands shared the text. The rest is divided evenly among the
        hands. It moves the probabilities, and not the shares.

    Notes
    -----
    The text's word rates are projected on the axes that best separate the hands. If hand :math:`A`
    wrote a share :math:`s` of the tokens and :math:`B` the rest, the projection is

    .. math:: z \sim t_\nu(s \mu_A + (1 - s) \mu_B, \; \sigma^2(s, n))

    where :math:`\sigma` and :math:`\nu` come from refitting with whole works left out.

    Examples
    --------
    >>> references = {"A": [[62, 20, 18], [58, 21, 21]], "B": [[21, 59, 20], [19, 62, 19]]}
    >>> attribute([61, 19, 20], references).best
    'A'
    >>> round(attribute([400, 400, 200], references).share("A").mean(), 1)
    0.5
    """
    prior = probability(prior_joint, "prior_joint")
    known = _candidates(references, ["joint"])
    table = known.align(as_text(text))
    table.refuse_if_empty("there is nothing to attribute")
    return Attribution(
        known.hands, prior, table, known.used, Gauge.fit(known, rung(table.tokens[0]))
    )


def attribution_table(
    texts: Counts,
    references: Mapping[Any, Counts],
    *,
    prior_joint: float = 0.1,
    confidence: float = 0.9,
    progress: bool = True,
) -> pd.DataFrame:
    """Attribute each of many texts. All texts of about one length share one fit.

    Parameters
    ----------
    texts : DataFrame or array
        A row of counts for each text.
    references, prior_joint
        As for `attribute`, whose numbers each row repeats.
    confidence : float
        The probability of the interval from ``lower`` to ``upper``.
    progress : bool
        Whether a long run shows a progress bar.

    Returns
    -------
    DataFrame
        A row per text: the probability of each hand alone, under its name, and of ``joint`` work;
        the ``mean``, ``std``, ``lower`` and ``upper`` of the first hand's share; the ``best``
        single hand; ``fit_pvalue`` and ``fits_none``; and ``tokens``. A text with no listed word
        is named in a warning, and its numbers are NaN.

    Examples
    --------
    >>> references = {"A": [[62, 20, 18], [58, 21, 21]], "B": [[21, 59, 20], [19, 62, 19]]}
    >>> attribution_table([[61, 19, 20], [22, 60, 18]], references)["best"].tolist()
    ['A', 'B']
    """
    prior, levels = probability(prior_joint, "prior_joint"), tails(confidence)
    known = _candidates(references, ["joint", *_COLUMNS])
    table, hands = known.align(as_table(texts, "texts")), known.hands
    scored = np.flatnonzero(~table.warn_if_empty("it is left unattributed, as NaN"))
    rungs = rung(table.tokens[scored])
    gauges = {tokens: Gauge.fit(known, tokens) for tokens in np.unique(rungs)}
    tasks = [(gauges[n], rows) for n in gauges for rows in _batches(scored[rungs == n], len(hands))]
    numbers = np.full((len(table.rows), len(hands) + 6), np.nan)
    best = np.full(len(table.rows), len(hands))
    for gauge, rows in tracked(tasks, "Batches of texts", progress):
        numbers[rows], best[rows] = _rows(gauge, table.values[rows], known.used, prior, levels)
    *measured, pvalues = numbers.T
    names = hand_index([*hands, None]).to_numpy()
    columns = [*measured, names[best], pvalues, pvalues < FITS_NONE_BELOW, table.tokens]
    frame = pd.DataFrame(dict(enumerate(columns)), index=table.rows)
    return frame.set_axis(hand_index([*hands, "joint", *_COLUMNS]).rename(None), axis="columns")


def hand_index(hands: Any) -> Labels:
    """An index of hands, in which a tuple is one name."""
    return pd.Index(list(hands), dtype=object, name="hand", tupleize_cols=False)


def _candidates(references: Mapping[Any, Counts], reserved: list[str]) -> References:
    known = References.of(references)
    if taken := [hand for hand in known.hands if hand in reserved]:
        raise ValueError(
            f"The result has an entry of its own called {quoted(taken)}, so no hand can have that "
            "name. Rename it in references, or leave it out if it is not one author."
        )
    return known


@log_domain
def _rows(
    gauge: Gauge, counts: Ints, used: Bools, prior: float, levels: Floats
) -> tuple[Floats, Ints]:
    """The numbers in a table's rows, and the position of each row's best hand."""
    reading = gauge.read(counts, used)
    verdicts = Verdicts.of(gauge, reading)
    (alone, pairs), masses = verdicts.probabilities(prior), verdicts.masses(0)
    mean, variance = moments(masses)
    share = [mean, np.sqrt(variance), quantiles(masses, levels)]
    numbers = np.column_stack([alone, pairs.sum(axis=1), *share, gauge.pvalues(reading)])
    return numbers, verdicts.alone.argmax(axis=1)


def _batches(rows: Ints, hands: int) -> list[Ints]:
    size = 1 + _BATCH_CELLS // (CELLS * hands * (hands - 1) // 2)
    return [rows[start : start + size] for start in range(0, len(rows), size)]


def _struck(values: Floats, rates: Floats, axes: Floats) -> Floats:
    """Project each row of `values` without each word in turn: word by row by axis."""
    rest = values @ axes.T - values.T[:, :, None] * axes.T[:, None]
    return rest / np.maximum(1 - rates.T[:, :, None], 1e-12)
