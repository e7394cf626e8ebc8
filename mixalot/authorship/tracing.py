"""A hand for every unit of a text, whether or not the hands have references."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from mixalot.authorship.attribution import PRIOR_OTHER
from mixalot.authorship.measured_shares import MeasuredShare
from mixalot.authorship.references import References, hand_index
from mixalot.authorship.verdicts import FITS_NONE_BELOW, Verdicts, fit_pvalue
from mixalot.common.arguments import one_of, whole_number
from mixalot.common.cautions import warn
from mixalot.common.counts import Counts, Labels, Table, as_table, quoted
from mixalot.common.places import located, with_places
from mixalot.common.results import LN10, Result, counted
from mixalot.core.arrays import Bools, Floats, Ints, log_domain
from mixalot.core.limits import check_memory
from mixalot.core.numerics.special import log_sum_exp, normalised
from mixalot.core.style.candidates import Authors
from mixalot.core.style.learning import learnt, sequence_of
from mixalot.core.style.sequences import Levels, Sequence
from mixalot.core.style.turns import Turns, turns
from mixalot.core.sums.chains import TurnPrior
from mixalot.models.populations import Meeting, PopulationLike

if TYPE_CHECKING:
    from matplotlib.axes import Axes

MODELS = ("switching", "seam")
_SHARE_CELLS = 1000


@dataclass(frozen=True, eq=False, repr=False)
class Trace(Result):
    """Which hand wrote each unit of a text.

    Attributes
    ----------
    hands : tuple
        The listed hands, then the others: ``"other"``, or ``"unknown 1"`` and so on, numbered as
        they first appear.
    model : str
        ``"switching"`` or ``"seam"``.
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
    def n_hands(self) -> "pd.Series[float]":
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
    def shares(self) -> "pd.Series[float]":
        """The expected share of the tokens that each hand wrote."""
        shares = self._tokens @ self._posterior[0] / self._tokens.sum()
        return pd.Series(shares, index=hand_index(self.hands), name="share")

    @property
    @log_domain
    def fits_none(self) -> "pd.Series[bool]":
        """Whether each unit, on its own, fits none of the listed hands, as in `attribute`."""
        misfits = np.zeros(len(self._units), dtype=bool)
        for i in np.flatnonzero(self._tokens):
            misfits[i] = self._known is None or _fits_none(self._known, self._table.values[i])
        return pd.Series(misfits, index=self._units, name="fits_none")

    def boundaries(self) -> "pd.Series[float]":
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
        lines += [f"  {run}" for run in self._runs(10)]
        if len(runs) > 10:
            lines.append(f"  and {counted(len(runs) - 10, 'more run')}: see .best()")
        return "\n".join(lines)

    def to_frame(self) -> pd.DataFrame:
        """Give `probabilities`."""
        return self.probabilities

    def plot(self, ax: "Axes | None" = None, *, known: Any = None) -> "Axes":
        """Stack the hands' probabilities over each unit, drawn as wide as it has tokens.

        A `known` division is drawn above: a name for each unit, as a Series or a list in order.
        """
        from mixalot.plots.attributions import hand_strip

        return hand_strip(self.probabilities, ax, lengths=self._tokens, known=known)

    def _runs(self, most: int) -> list[str]:
        runs = self.best().head(most)
        starts = runs["units"].cumsum() - runs["units"]
        return [
            f"{quoted([run['first']])} to {quoted([run['last']])}: {run['hand']} "
            f"({run['probability']:.2f}){located(self._table.places, start)}"
            for run, start in zip(runs.to_dict("records"), starts, strict=True)
        ]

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


@log_domain
def trace(
    units: Counts,
    references: Mapping[Any, Counts] | None = None,
    *,
    unknown: int | None = None,
    population: PopulationLike = None,
    model: str = "switching",
) -> Trace:
    """Find which hand wrote each unit of a text, and whether there is more than one.

    Parameters
    ----------
    units : DataFrame or array
        A row of counts for each unit, in reading order. Their lengths may differ widely.
    references : mapping, optional
        The works of any hands that are known, as for `attribute`. The text's own units inform the
        hands too, so poor references can be outvoted.
    unknown : int, optional
        The number of hands without references that wrote a part, which may be 0. By default one
        such hand may have written beside the listed ones, or one or two if none is listed.
    population : Population or str, optional
        As for `attribute`.
    model : {"switching", "seam"}
        Whether the hands take any number of turns, or one begins and at most one other finishes.

    Examples
    --------
    >>> references = {"A": [[62, 20, 18], [58, 21, 21]], "B": [[21, 59, 20], [19, 62, 19]]}
    >>> units = [[30, 11, 9], [31, 9, 10], [10, 30, 10]]
    >>> trace(units, references).probabilities.idxmax(axis=1).tolist()
    ['A', 'A', 'B']
    >>> trace(units, unknown=2).probabilities.idxmax(axis=1).tolist()
    ['unknown 1', 'unknown 1', 'unknown 2']
    """
    seam = bool(one_of(model, "model", MODELS))
    table = as_table(units, "units")
    table.refuse_if_empty("there is nothing to trace")
    known = None
    if references is None or (isinstance(references, Mapping) and not references):
        meeting = Meeting.of(population, table, alone=True)
        table = meeting.take(table)
    else:
        known = References.of(references, population)
        meeting, table = known.meeting, known.align(table)
        table.refuse_if_empty("there is nothing to trace")
    rows = table.values[~table.warn_if_empty("its probabilities are left as NaN")]
    listed = () if known is None else known.hands
    prior = _prior(len(listed), unknown, seam, len(rows))
    names = [f"unknown {i + 1}" for i in range(prior.unknown)] if prior.unknown != 1 else ["other"]
    cells = 100 * (len(rows) + len(meeting.columns) + 100 * prior.hands) * prior.hands
    check_memory(cells, "the sum over hands", "Join the units, or keep the likeliest hands.")
    if known is None:
        found = sequence_of(meeting.prior, rows)
        levels = found.fresh(prior.hands)
    else:
        known.refuse_names(names)
        known = _apart_from(known, rows)
        found, levels = _with_references(known, rows, prior.unknown)
    posterior = turns(found, levels, prior, given=unknown is not None)
    return Trace((*listed, *names), model, meeting.note, table, known, posterior, unknown or 0)


def _prior(listed: int, unknown: int | None, seam: bool, units: int) -> TurnPrior:
    if unknown is None:
        return TurnPrior(listed, 1, PRIOR_OTHER, seam) if listed else TurnPrior(0, 2, 1, seam)
    unknown = whole_number(unknown, "unknown", least=0)
    if listed + unknown < 2:
        raise ValueError(
            f"unknown={unknown} and {counted(listed, 'listed hand')} leave nothing to choose "
            "between. Raise unknown, or leave it out to ask whether there is a second hand."
        )
    if unknown > (most := min(units, 2) if seam else units):
        raise ValueError(
            f"unknown={unknown} is more hands than the {most} that these units and this model "
            "have room for. Lower it."
        )
    return TurnPrior(listed, unknown, 1, seam)


def _apart_from(known: References, rows: Ints) -> References:
    """Leave out the works that overlap the text, unless they are all that a hand has."""
    (itself,) = known.holding([rows])
    kept: Bools = np.isin(known.hand, [known.hands.index(hand) for hand in known.emptied(itself)])
    for works, fate in ((itself & ~kept, "left out"), (kept, "kept, so its units are given away")):
        if works.any():
            names = quoted(name for name, own in zip(known.names, works, strict=True) if own)
            warn(f"The text overlaps the reference {names}, which is {fate}.")
    return known.without(itself & ~kept)


def _with_references(known: References, rows: Ints, unknown: int) -> tuple[Sequence, Levels]:
    """Place the units, and the levels that the references expect of each hand."""
    found = Sequence.of(learnt(known.style, [rows]), rows.astype(float))
    authors = Authors.of(found.style, found.unit, known.totals, known.hand)
    # A collaborator shares the genre and period of the listed hands, and may be much like them.
    among = authors.means.mean(axis=0)
    stranger = (authors.variances.mean(axis=0) + found.style.author / found.unit) / len(known.hands)
    means = np.vstack([authors.means, *[among] * unknown])
    variances = np.vstack(
        [authors.variances, *[stranger + found.style.author / found.unit] * unknown]
    )
    return found, Levels(found.classes.mean(variances + found.style.work / found.unit), means)


def _fits_none(known: References, counts: Ints) -> bool:
    candidates = known.candidates(counts.sum())
    reading = candidates.read(counts.astype(float))
    return fit_pvalue(candidates, reading, Verdicts.of(candidates, reading)) < FITS_NONE_BELOW
