"""A hand for every unit of a text in which known hands take turns."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from mixalot.authorship.attribution import FITS_NONE_BELOW, hand_index
from mixalot.authorship.gauges import Gauge, rung
from mixalot.authorship.measured_shares import MeasuredShare
from mixalot.authorship.offsets import Scores
from mixalot.authorship.references import References
from mixalot.common.arguments import one_of
from mixalot.common.counts import Counts, Labels, Table, as_table, quoted
from mixalot.common.results import Result, counted
from mixalot.core.arrays import Floats, Ints, log_domain
from mixalot.core.limits import check_limit
from mixalot.core.sums.chains import Seam, Switching

if TYPE_CHECKING:
    from matplotlib.axes import Axes

MAX_TRACE_CELLS = 64_000
MAX_TRACED_COUNTS = 20_000_000
MODELS: dict[str, type[Switching | Seam]] = {"switching": Switching, "seam": Seam}

_SHARE_CELLS = 1000


@dataclass(frozen=True, eq=False, repr=False)
class Trace(Result):
    """Which hand wrote each unit of a text.

    Attributes
    ----------
    hands : tuple
        The candidates.
    model : str
        ``"switching"`` or ``"seam"``.
    """

    hands: tuple[Hashable, ...]
    model: str
    _units: Labels
    _tokens: Ints
    _pvalues: Floats
    _assignments: Switching | Seam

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
    def fits_none(self) -> "pd.Series[bool]":
        """Whether each unit fits none of the hands, by the test that `attribute` applies."""
        return pd.Series(self._pvalues < FITS_NONE_BELOW, index=self._units, name="fits_none")

    def boundaries(self) -> "pd.Series[float]":
        """The probability that the hand changes after each unit, by that unit's label."""
        return pd.Series(self._posterior[1], index=self._units[:-1], name="probability", copy=True)

    @log_domain
    def share(self, hand: Hashable) -> MeasuredShare:
        """The distribution of the share of the tokens that `hand` wrote, on a grid of 0.001."""
        ends = np.round(self._tokens.cumsum() / self._tokens.sum() * _SHARE_CELLS).astype(np.int64)
        sizes = np.diff(ends, prepend=0)
        step = np.gcd.reduce(sizes)
        points = np.zeros(_SHARE_CELLS + 1)
        points[::step] = self._assignments.totals(one_of(hand, "hand", self.hands), sizes // step)
        # A total between the ends is spread over the cell on either side.
        cells = np.convolve(points[1:-1], [0.5, 0.5])
        return MeasuredShare(hand, np.r_[points[0], cells, points[-1]].clip(min=0))

    def best(self) -> pd.DataFrame:
        """Join the units into runs by their likeliest hand.

        Each row has the ``hand``, the labels of the ``first`` and ``last`` unit, the numbers of
        ``units`` and ``tokens``, and the hand's mean ``probability`` over those units.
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
        return pd.DataFrame(runs).rename_axis("run")

    def summary(self) -> str:
        """Give the hands' shares, the number of switches, and the first runs."""
        shares, runs = self.shares.sort_values(ascending=False), self.best()
        lines = [
            f"Trace of {counted(len(self._units), 'unit')} among {len(self.hands)} hands; "
            f"expected changes of hand: {self._posterior[1].sum():.2f}",
            "Shares: " + ", ".join(f"{hand} {share:.2f}" for hand, share in shares.head(6).items()),
        ]
        lines += [
            f"  {quoted([first])} to {quoted([last])}: {hand} ({probability:.2f})"
            for _, hand, first, last, _, _, probability in runs.head(10).itertuples()
        ]
        if len(runs) > 10:
            lines.append(f"  and {counted(len(runs) - 10, 'more run')}: see .best()")
        if misfits := int(self.fits_none.sum()):
            lines.append(f"Fitting none of the hands: {counted(misfits, 'unit')} (see .fits_none)")
        return "\n".join(lines)

    def to_frame(self) -> pd.DataFrame:
        """Give `probabilities`."""
        return self.probabilities

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """Stack the hands' probabilities over each unit."""
        from mixalot.plots.attributions import hand_strip

        return hand_strip(self.probabilities, ax)

    @cached_property
    def _posterior(self) -> tuple[Floats, Floats]:
        writers, switches = self._assignments.posterior()
        return writers.clip(0, 1), switches.clip(0, 1)


def trace(units: Counts, references: Mapping[Any, Counts], *, model: str = "switching") -> Trace:
    r"""Find which of several known hands wrote each unit of a text.

    Parameters
    ----------
    units : DataFrame or array
        A row of counts for each unit, in reading order. Their lengths may differ widely.
    references : mapping
        As for `attribute`.
    model : {"switching", "seam"}
        Whether the hands take any number of turns, or one begins and at most one other finishes.

    Notes
    -----
    The sum runs over every assignment :math:`h_1, \dots, h_T` of the units to :math:`H` hands. With
    the rate of switching integrated out, one that switches :math:`j` times has prior probability

    .. math:: \frac{B(j + 1/2, \; T - j + 1/2)}{B(1/2, 3/2) \; H (H - 1)^j}

    Examples
    --------
    >>> references = {"A": [[62, 20, 18], [58, 21, 21]], "B": [[21, 59, 20], [19, 62, 19]]}
    >>> found = trace([[30, 11, 9], [31, 9, 10], [10, 30, 10]], references)
    >>> found.probabilities.idxmax(axis=1).tolist()
    ['A', 'A', 'B']
    """
    one_of(model, "model", list(MODELS))
    known = References.of(references)
    table = known.align(as_table(units, "units"))
    cells = len(table.rows) * len(known.hands)
    check_limit(cells, MAX_TRACE_CELLS, "units times hands", "Join the units into longer ones.")
    counts = len(table.rows) * int(known.used.sum())
    check_limit(counts, MAX_TRACED_COUNTS, "units times words", "Join units, or keep fewer words.")
    table.refuse_if_empty("there is nothing to trace")
    table.warn_if_empty("its probabilities are left as NaN")
    scores, pvalues = _scores(table, known)
    assignments = MODELS[model](*scores.scenarios())
    return Trace(known.hands, model, table.rows, table.tokens, pvalues, assignments)


@log_domain
def _scores(table: Table, known: References) -> tuple[Scores, Floats]:
    """Place the units on the axes that suit their usual length, and test the fit of each."""
    scored = table.tokens > 0
    gauge = Gauge.fit(known, rung(2 * np.median(table.tokens[scored])))
    # An empty unit is read as a copy of another, and then ignored.
    rows = np.where(scored, np.arange(len(scored)), scored.argmax())
    reading = gauge.read(table.values[rows], known.used)
    scales, dof = gauge.spread(reading, np.eye(len(known.hands)))
    # All that a hand writes here is one long passage.
    _, within, error, between = gauge.variances(np.array([table.tokens.sum() / 2]))
    # With full freedom, an idle hand would move in to explain another's changes of subject. Each
    # unit's own scale still allows for the whole offset.
    offsets = (within[0] + error + between) / len(known.hands)
    gaps = reading.scores[:, None] - gauge.projection.centres
    scores = Scores(gaps, scales, dof, scored, offsets, gauge.doubts[0])
    return scores, np.where(scored, gauge.pvalues(reading), np.nan)
