"""What `trace` returns."""

import os
from collections.abc import Hashable
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from mixalot.authorship.attribution import PRIOR_OTHER
from mixalot.authorship.references import References, hand_index
from mixalot.authorship.verdicts import FITS_NONE_BELOW, Verdicts
from mixalot.common.arguments import one_of
from mixalot.common.counts import Labels, Table, quoted
from mixalot.common.paragraphs import chance, in_prose, paragraph, weighed
from mixalot.common.places import located, passages_of, with_places
from mixalot.common.results import LN10, Result, Series, counted
from mixalot.core.arrays import Floats, Ints, log_domain
from mixalot.core.numerics.special import log_sum_exp, normalised
from mixalot.core.style.turns import Turns
from mixalot.models.shares import MeasuredShare
from mixalot.plots.attributions import hand_strip
from mixalot.plots.canvas import Axes
from mixalot.plots.coloured_text import coloured_text

_SHARE_CELLS = 1000


class Trace(Result):
    """Which hand wrote each unit of a text.

    Attributes
    ----------
    hands : tuple
        The listed hands, then the others: ``"other"``, or ``"unknown 1"`` and so on, numbered as
        they first appear.
    model : str
        How the hands may take turns: ``"switching"`` or ``"seam"``.
    population : str
        The population and the number of words that the answer rests on.
    """

    hands: tuple[Hashable, ...]
    model: str
    population: str
    _table: Table
    _known: References | None
    _turns: Turns
    _given: int  # The number of unknown hands that the user says there are.

    @property
    def method(self) -> str:
        """``"sum"`` over every assignment of the units, or a ``"sample"`` with a fixed seed."""
        return "sum" if self._turns.summed else "sample"

    @property
    def n_hands(self) -> Series[float]:
        """The probability that 1, 2, ... hands wrote the text, even if `unknown` was given."""
        numbers = pd.RangeIndex(1, len(self.hands) + 1, name="n_hands")
        return pd.Series(normalised(self._turns.log_numbers), numbers, name="probability")

    def log10_bayes_factor(self) -> float:
        """The factor for more than one hand against one; NaN for a single unit."""
        one, more = self._turns.log_numbers[0], self._turns.log_numbers[1:]
        return float(log_sum_exp(more) - one) / LN10 if len(self._turns.writers) > 1 else np.nan

    @property
    def probabilities(self) -> pd.DataFrame:
        """The probability of each hand, a column each, for each unit. An empty unit has NaN."""
        writers = np.where(self._tokens[:, None] > 0, self._posterior[0], np.nan)
        return pd.DataFrame(writers, index=self._units, columns=hand_index(self.hands))

    @property
    @log_domain
    def shares(self) -> Series[float]:
        """The expected share of the tokens that each hand wrote."""
        shares = self._tokens @ self._posterior[0] / self._tokens.sum()
        return pd.Series(shares, index=hand_index(self.hands), name="share")

    @property
    @log_domain
    def fits_none(self) -> Series[bool]:
        """Whether each unit, on its own, fits none of the listed hands, as in `attribute`."""
        if self._known is None:
            raise ValueError(
                "fits_none holds each unit against the references, and this trace has none. Pass "
                "references, or read .n_hands for whether the text has more than one hand."
            )
        misfits = np.zeros(len(self._units), dtype=bool)
        for i, counts in enumerate(self._table.values):
            if counts.any():
                candidates = self._known.candidates(counts.sum())
                verdicts = Verdicts(candidates, candidates.read(counts))
                misfits[i] = verdicts.fit_pvalue() < FITS_NONE_BELOW
        return pd.Series(misfits, index=self._units, name="fits_none").astype(bool)

    def boundaries(self) -> Series[float]:
        """The probability that the hand changes after each unit, by that unit's label."""
        return pd.Series(self._posterior[1], index=self._units[:-1], name="probability", copy=True)

    @log_domain
    def share(self, hand: Hashable) -> MeasuredShare:
        """The distribution of the share of the tokens that `hand` wrote, on a grid of 0.001."""
        written = self._turns.claims == one_of(hand, "hand", self.hands)
        totals = written @ self._tokens[self._tokens > 0] / self._tokens.sum() * _SHARE_CELLS
        nearest = np.where(
            written.any(1) == written.all(1), totals, totals.clip(1, _SHARE_CELLS - 1)
        )
        points = np.bincount(np.rint(nearest).astype(int), self._turns.weights, _SHARE_CELLS + 1)
        # A total between the ends is spread over the cell on either side.
        cells = np.convolve(points[1:-1], [0.5, 0.5])
        return MeasuredShare(hand, np.r_[points[0], cells, points[-1]].clip(min=0))

    def best(self) -> pd.DataFrame:
        """Join the units into runs by their likeliest hand.

        Each row has the ``hand``, the labels of the ``first`` and ``last`` unit, the numbers of
        ``units`` and ``tokens``, and the hand's mean ``probability`` over those units. Units from
        `count` add the number of the run's ``first_word`` in its text, and its ``opening`` words.
        """
        writers = self._posterior[0]
        likeliest = writers.argmax(axis=1)
        starts = np.flatnonzero(np.diff(likeliest, prepend=-1))
        lengths = np.diff(starts, append=len(writers))
        labels = self._units.to_flat_index()
        runs = {
            "hand": hand_index(self.hands)[likeliest[starts]],
            "first": labels[starts],
            "last": labels[starts + lengths - 1],
            "units": lengths,
            "tokens": np.add.reduceat(self._tokens, starts),
            "probability": np.add.reduceat(writers.max(axis=1), starts) / lengths,
        }
        return with_places(pd.DataFrame(runs).rename_axis("run"), self._table.places, starts)

    def summary(self) -> str:
        """Give the evidence for several hands, their shares, and the first runs."""
        shares, runs = self.shares.sort_values(ascending=False), self.best()
        how = "summed over every assignment"
        how = how if self._turns.summed else "importance sampling of assignments, with a fixed seed"
        given = f". What follows takes {counted(self._given, 'unknown hand')} as given"
        lines = [
            f"Trace of {counted(len(self._units), 'unit')} among {len(self.hands)} hands; "
            f"expected changes of hand: {self._posterior[1].sum():.2f}",
            f"Under {self.population}; {how}",
            f"More than one hand: probability {1 - self.n_hands[1]:.3f} (log10 Bayes factor "
            f"{self.log10_bayes_factor():+.1f})" + given * bool(self._given),
            "Shares: " + ", ".join(f"{hand} {share:.2f}" for hand, share in shares.head(6).items()),
        ]
        lines += [
            f"  {quoted([run['first']])} to {quoted([run['last']])}: {run['hand']} "
            f"({run['probability']:.2f}){place}"
            for run, place in self._runs()[:10]
        ]
        if len(runs) > 10:
            lines.append(f"  and {counted(len(runs) - 10, 'more run')}: see .best()")
        return "\n".join(lines)

    def paragraph(self) -> str:
        """Write the finding for a paper, with the data, model and priors that produced it."""
        runs, shares, known = self._runs(), self.shares.sort_values(ascending=False), self._known
        changes = [
            f"to {run['hand']} at unit {in_prose([run['first']])}{at}" for run, at in runs[1:]
        ]
        given = f"Taking {counted(self._given, 'unknown hand')} as given, the"
        parts = [f"{share:.0%} for {hand}" for hand, share in shares[shares >= 0.005].items()]
        sure = self.probabilities.max(axis=1).mean()
        findings = [
            weighed(self.log10_bayes_factor(), "more than one hand", "a single hand"),
            f"{given if self._given else 'The'} expected share of the text is {in_prose(parts)}.",
            f"The likeliest hand {'at first' if changes else 'throughout'} is {runs[0][0]['hand']}"
            + (f"; it changes {in_prose(changes, 4)}." if changes else "."),
            f"On average a unit's likeliest hand has {chance(sure)}.",
        ]
        if "other" in self.hands:
            findings.append('"Other" is a hand with no references.')
        priors = f"A single hand had prior probability {0.5 if len(self._turns.writers) > 1 else 1}"
        if known and not self._given and len(self.hands) > len(known.hands):
            priors += f", and an unlisted one {PRIOR_OTHER:g}"
        priors += f"; the hand could change {'once' if self.model == 'seam' else 'at any unit'}."
        data = f" in {counted(len(self._units), 'unit')}"
        data += known.sources() if known else ", with no reference texts"
        return paragraph(findings, data, self._table, self.population, priors)

    def to_html(self, text: Any, path: str | os.PathLike[str] | None = None) -> str:
        """Colour the text by hand, as a page of HTML that a notebook shows.

        Parameters
        ----------
        text : str, list of tokens, Series or mapping
            The text that `count` cut into these units, or all the texts that it was given.
        path : path, optional
            A file to write the page to. It needs no other file.
        """
        page = coloured_text(self.probabilities, passages_of(text, self._units, self._table.places))
        if path is not None:
            Path(path).write_bytes(page.encode(errors="xmlcharrefreplace"))
        return page

    def to_frame(self) -> pd.DataFrame:
        """Give `probabilities`."""
        return self.probabilities

    def plot(self, ax: Axes | None = None, *, known: Any = None) -> Axes:
        """Stack the hands' probabilities over each unit, drawn as wide as it has tokens.

        A `known` division is drawn above: a name for each unit, as a Series or a list in order.
        """
        return hand_strip(self.probabilities, ax, lengths=self._tokens, known=known)

    def _runs(self) -> list[tuple[dict[Hashable, Any], str]]:
        """Each row of `best`, and the words that say where it begins."""
        runs = self.best()
        places = [located(self._table.places, i) for i in runs["units"].cumsum() - runs["units"]]
        return list(zip(runs.to_dict("records"), places, strict=True))

    @property
    def _units(self) -> Labels:
        return self._table.rows

    @property
    def _tokens(self) -> Ints:
        return self._table.tokens

    @cached_property
    @log_domain
    def _posterior(self) -> tuple[Floats, Floats]:
        """An empty unit goes with the one before it, and shares the chance of a switch."""
        last = (self._tokens > 0).cumsum() - 1
        switches = np.r_[self._turns.switches, 0] / np.bincount(last[last >= 0])
        by_gap = np.where(last < 0, 0, switches[last])[:-1]
        return self._turns.writers[last.clip(min=0)].clip(0, 1), by_gap.clip(0, 1)
