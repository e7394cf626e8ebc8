"""Who wrote a text: one of some candidates, two of them in what shares, or someone else."""

from collections.abc import Hashable, Mapping
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from mixalot.authorship.references import References, hand_index
from mixalot.authorship.verdicts import CELLS, FITS_NONE_BELOW, Priors, Verdicts
from mixalot.common.arguments import one_of, probability
from mixalot.common.cautions import warn
from mixalot.common.counts import Counts, Table, as_table, as_text, quoted
from mixalot.common.loops import tracked
from mixalot.common.paragraphs import chance, in_prose, paragraph, weighed
from mixalot.common.results import LN10, Result, Series, counted
from mixalot.core.arrays import Floats, log_domain
from mixalot.core.numerics.distributions import Histogram, grid
from mixalot.core.style.candidates import Candidates, Reading
from mixalot.models.influences import Influence
from mixalot.models.populations import PopulationLike
from mixalot.models.shares import MeasuredShare, tails
from mixalot.plots.canvas import Axes
from mixalot.plots.shares import share_intervals

PRIOR_JOINT, PRIOR_OTHER = 0.1, 0.1
_COLUMNS = ("mean", "std", "lower", "upper", "best", "fit_pvalue", "fits_none", "tokens")
_INFLUENCE_PAIRS, _WORDS_AT_ONCE = 10, 100


class Attribution(Result):
    """The calibrated answer to who wrote one text.

    Attributes
    ----------
    hands : tuple
        The candidates.
    prior_joint, prior_other : float
        The prior probabilities of joint work, and of an author who is not listed.
    population : str
        The population and the number of words that the answer rests on.
    """

    hands: tuple[Hashable, ...]
    prior_joint: float
    prior_other: float
    population: str
    _text: Table
    _candidates: Candidates
    _notes: list[str]
    _sources: str

    @property
    def tokens(self) -> int:
        """The number of listed words in the text."""
        return int(self._text.tokens[0])

    @property
    def probabilities(self) -> Series[float]:
        """The probability of each hand alone, of ``"joint"`` work, and of an ``"other"`` author."""
        alone, pairs, other = self._posterior
        index = hand_index([*self.hands, "joint", "other"])
        return pd.Series(np.append(alone, [pairs.sum(), other]), index=index, name="probability")

    @property
    def pairs(self) -> Series[float]:
        """The probability of joint work by each pair of hands. They add up to ``"joint"``."""
        levels: Any = [hand_index(self.hands)] * 2
        first, second = np.triu_indices(len(self.hands), 1)
        pairs = np.zeros((len(self.hands),) * 2)
        pairs[*self._verdicts.pairs] = self._posterior[1]
        index = pd.MultiIndex(levels, [first.tolist(), second.tolist()], names=["first", "second"])
        return pd.Series(pairs[first, second], index=index, name="probability")

    @property
    def best(self) -> Hashable:
        """The likeliest of the listed hands. See `probabilities` for whether it is any of them."""
        return self.hands[int(self._verdicts.alone.argmax())]

    @cached_property
    def fit_pvalue(self) -> float:
        """At most how often a text by these hands, alone or in pairs, would fit them as badly."""
        return self._verdicts.fit_pvalue()

    @property
    def fits_none(self) -> bool:
        """Whether `fit_pvalue` is below 0.02, which no prior affects."""
        return self.fit_pvalue < FITS_NONE_BELOW

    def share(self, hand: Hashable) -> MeasuredShare:
        """The share of the tokens that `hand` wrote, given that listed hands wrote them all."""
        return MeasuredShare(hand, self._verdicts.masses(one_of(hand, "hand", self.hands)))

    def log10_bayes_factor(self, hand: Hashable, against: Hashable) -> float:
        """The log10 factor for `hand` alone over `against` alone. Either may be ``"other"``."""
        logs, names = np.r_[self._verdicts.alone, self._verdicts.stranger], [*self.hands, "other"]
        own, rival = one_of(hand, "hand", names), one_of(against, "against", names)
        return float(logs[own] - logs[rival]) / LN10

    @log_domain
    def influence(self, hand: Hashable) -> Influence:
        """Find how the mean share of `hand` moves as each word is struck from the list.

        The other words keep their weights, and the scatter stays as it was measured.
        """
        value, position = self.share(hand).mean(), self.hands.index(hand)
        counts, candidates = self._text.values[0], self._candidates
        reading = candidates.read(counts, _INFLUENCE_PAIRS)

        def mean(reading: Reading) -> Floats:
            return np.asarray(Verdicts(candidates, reading).masses(position) @ grid(CELLS))

        blocks = np.array_split(np.arange(len(counts)), 1 + len(counts) // _WORDS_AT_ONCE)
        struck = np.concatenate([mean(candidates.without(counts, reading, b)) for b in blocks])
        without = value + (struck - mean(reading))
        return Influence.of(f"Mean share of {hand}", value, self._text.columns, counts, without)

    def summary(self) -> str:
        """Give the likeliest hands with their shares, and the chances of joint work and of none."""
        (alone, joint, other), pairs = self._posterior, self._verdicts.pairs
        lines = [
            f"Attribution of {counted(self.tokens, 'token')} among {len(self.hands)} hands, "
            f"under {self.population}"
        ]
        written = alone + np.bincount(pairs.ravel(), np.tile(joint, 2), len(alone))
        for i in np.lexsort([-self._verdicts.alone, -written])[:8]:
            share = self.share(self.hands[i])
            low, high = share.interval()
            shown = f"; share {share.mean():.2f} (90%: {low:.2f}-{high:.2f})" if other < 0.5 else ""
            lines.append(f"  {self.hands[i]}: probability {alone[i]:.3f} alone{shown}")
        which = (
            f", most likely by {in_prose(map(str, self._likeliest_pair))}" if len(joint) > 1 else ""
        )
        lines.append(f"  joint: probability {joint.sum():.3f} (prior {self.prior_joint:g}){which}")
        lines.append(f"  other: probability {other:.3f} (prior {self.prior_other:g})")
        if self.fits_none:
            lines.append(
                f"The text fits none of them (p = {self.fit_pvalue:.2g}): suspect another author, "
                "genre or edition."
            )
        return "\n".join(lines + self._notes)

    @log_domain
    def paragraph(self) -> str:
        """Write the finding for a paper, with the data, model and priors that produced it."""
        hands, alone = len(self.hands), max(1 - self.prior_joint - self.prior_other, 0)
        names = [f"{hand} alone" for hand in self.hands] + ["joint work", "an unlisted author"]
        priors = np.r_[[alone / hands] * hands, self.prior_joint, self.prior_other]
        chances = self.probabilities.to_numpy()
        best, *rest = [i for i in np.argsort(-chances, kind="stable") if priors[i] > 0]
        findings = [
            f"Among {in_prose(self.hands)}, the likeliest account of the text is {names[best]} "
            f"({chance(float(chances[best]))})."
        ]
        if best == hands:
            first, second = self._likeliest_pair
            low, high = (share := self.share(first)).interval()
            findings.append(
                f"The likeliest pair is {first} and {second}, and the share of {first} is "
                f"{share.mean():.0%} (90% interval {low:.0%} to {high:.0%})."
            )
        # The nearest of the other hands speaks for them all.
        for i in [i for i in rest if i < hands][:1] + [i for i in rest if i >= hands]:
            if i == hands + 1 and self.fits_none:
                continue  # The text is unlike every account, so the best of them shows little.
            factor = np.log10(chances[best] / priors[best]) - np.log10(chances[i] / priors[i])
            findings.append(weighed(factor, names[best], names[i]))
        if self.fits_none:
            findings.append(f"The text fits none of the candidates (p = {self.fit_pvalue:.2g}).")
        stated = (
            f"The prior probabilities were {self.prior_joint:g} for joint work, "
            f"{self.prior_other:g} for an unlisted author and {alone / hands:.2g} for each hand."
        )
        return paragraph(findings, self._sources, self._text, self.population, stated)

    def to_frame(self) -> pd.DataFrame:
        """Give a row per hand: its ``probability`` alone, and its share with the 90% interval."""
        frame = pd.concat([self.share(hand).to_frame() for hand in self.hands])
        frame.insert(0, "probability", self.probabilities.to_numpy()[:-2])
        return frame

    def plot(self, ax: Axes | None = None) -> Axes:
        """Draw the share of the first of two hands, or the interval of each of more."""
        if len(self.hands) == 2:
            return self.share(self.hands[0]).plot(ax)
        return share_intervals(self.to_frame(), "Share, with its 90% interval", ax)

    @property
    def _likeliest_pair(self) -> list[Hashable]:
        return [self.hands[i] for i in self._verdicts.pairs[:, self._posterior[1].argmax()]]

    @cached_property
    @log_domain
    def _verdicts(self) -> Verdicts:
        return Verdicts(self._candidates, self._candidates.read(self._text.values[0]))

    @cached_property
    def _posterior(self) -> tuple[Floats, Floats, float]:
        return self._verdicts.probabilities(Priors(self.prior_joint, self.prior_other))


def attribute(
    text: Counts,
    references: Mapping[Any, Counts],
    *,
    population: PopulationLike = None,
    prior_joint: float = PRIOR_JOINT,
    prior_other: float | None = None,
) -> Attribution:
    """Find who wrote a text: one of the candidates, two of them together, or someone else.

    Parameters
    ----------
    text : Series or array
        The count of each word.
    references : mapping
        For each of two or more hands, the counts of one or more works of known authorship: a row
        a work, or consecutive units with an index level named ``work``. Units are better, as they
        show which words move together. A work that is the text, or holds it, is left out.
    population : Population or str, optional
        What is known of authors in general: your own, the name of a shipped one, or by default
        the generic one.
    prior_joint : float
        The prior probability that two of the hands shared the text.
    prior_other : float, optional
        That of an author who is not listed: 0.1 by default, or what `prior_joint` leaves. The
        rest is divided evenly among the hands. The priors do not move the shares.

    Examples
    --------
    >>> references = {"A": [[62, 20, 18], [58, 21, 21]], "B": [[21, 59, 20], [19, 62, 19]]}
    >>> attribute([61, 19, 20], references).best
    'A'
    >>> round(attribute([400, 400, 200], references).share("A").mean(), 1)
    0.5
    """
    priors = _priors(prior_joint, prior_other)
    known = rivals(references, population)
    table = known.align(as_text(text))
    table.refuse_if_empty("there is nothing to attribute")
    (itself,) = known.holding([table.values])
    rest = known.without(itself)
    candidates = rest.candidates(table.tokens[0])
    note = known.meeting.note
    return Attribution(
        known.hands, *priors, note, table, candidates, known.note(itself), rest.sources()
    )


@log_domain
def attribution_table(
    texts: Counts,
    references: Mapping[Any, Counts],
    *,
    population: PopulationLike = None,
    prior_joint: float = PRIOR_JOINT,
    prior_other: float | None = None,
    confidence: float = 0.9,
    progress: bool = True,
) -> pd.DataFrame:
    """Attribute each of many texts, from one fit to the references.

    Parameters
    ----------
    texts : DataFrame or array
        A row of counts for each text.
    references, population, prior_joint, prior_other
        As for `attribute`, whose numbers each row repeats.
    confidence : float
        The probability of the interval from ``lower`` to ``upper``.
    progress : bool
        Whether a long run shows a progress bar.

    Returns
    -------
    DataFrame
        A row per text: the probability of each hand alone, under its name, of ``joint`` work and
        of an ``other`` author; the ``mean``, ``std``, ``lower`` and ``upper`` of the first hand's
        share; the ``best`` listed hand; ``fit_pvalue`` and ``fits_none``; and ``tokens``. A text
        with no listed word is named in a warning, and its numbers are NaN.

    Examples
    --------
    >>> references = {"A": [[62, 20, 18], [58, 21, 21]], "B": [[21, 59, 20], [19, 62, 19]]}
    >>> attribution_table([[61, 19, 20], [22, 60, 18]], references)["best"].tolist()
    ['A', 'B']
    """
    priors, levels = _priors(prior_joint, prior_other), tails(confidence)
    known = rivals(references, population, _COLUMNS)
    table, hands = known.align(as_table(texts, "texts")), known.hands
    scored = np.flatnonzero(~table.warn_if_empty("it is left unattributed, as NaN"))
    itself = known.holding(list(table.values[scored, None]))
    if itself.any():
        among = quoted(table.rows[scored[itself.any(axis=1)]])
        warn(f"Among the references, and so attributed without their own works: {among}.")
    batches = known.batches(table.tokens[scored], itself)
    each = ((row, candidates) for texts, candidates in batches for row in scored[texts])
    numbers = np.full((len(table.rows), len(hands) + 7), np.nan)
    best = np.full(len(table.rows), len(hands))
    for row, candidates in tracked(each, "Texts", progress, len(scored)):
        verdicts = Verdicts(candidates, candidates.read(table.values[row]))
        (alone, pairs, other), first = verdicts.probabilities(priors), Histogram(verdicts.masses(0))
        share = [first.mean, np.sqrt(first.var), *first.ppf(levels)]
        numbers[row] = *alone, pairs.sum(), other, *share, verdicts.fit_pvalue()
        best[row] = verdicts.alone.argmax()
    *measured, pvalues = numbers.T
    names = hand_index([*hands, None]).to_numpy()
    columns = [*measured, names[best], pvalues, pvalues < FITS_NONE_BELOW, table.tokens]
    frame = pd.DataFrame(dict(enumerate(columns)), index=table.rows)
    return frame.set_axis(hand_index([*hands, "joint", "other", *_COLUMNS]).rename(None), axis=1)


def _priors(prior_joint: float, prior_other: float | None) -> Priors:
    joint = probability(prior_joint, "prior_joint")
    if prior_other is None:
        return Priors(joint, min(PRIOR_OTHER, 1 - joint))
    other = probability(prior_other, "prior_other")
    if joint + other > 1:
        raise ValueError(
            f"prior_joint={prior_joint} and prior_other={prior_other} add up to more than 1. "
            "Lower one of them."
        )
    return Priors(joint, other)


def rivals(
    references: Mapping[Any, Counts], population: PopulationLike, reserved: tuple[str, ...] = ()
) -> References:
    """Check the references of two hands or more, none of which has a `reserved` name."""
    known = References.of(references, population)
    if len(known.hands) < 2:
        raise ValueError(
            f"references has only {quoted(known.hands)}, and needs two hands or more. To test a "
            "text against one author with no rival, use mixalot.verify."
        )
    known.refuse_names(("joint", "other", *reserved))
    return known
