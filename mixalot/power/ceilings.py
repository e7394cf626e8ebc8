"""The ceiling: how large a gain a blend earns on works that one hand wrote alone."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from mixalot.common.arguments import one_of
from mixalot.common.counts import quoted
from mixalot.common.results import Result, counted
from mixalot.common.works import Works
from mixalot.core.urn.source import Urn
from mixalot.models.share_tables import PROFILE_KINDS, FittedHand, Scorer, check_spare_work
from mixalot.plots.bars import bars
from mixalot.plots.canvas import Axes
from mixalot.power.hands import Cast, Hands


class Ceiling(Result):
    """The log10 gains of a blend on one hand's solo works, each left out of that hand's profile.

    Attributes
    ----------
    hand : hashable
        Whose works they are.
    model : str
        The kind of profile.
    """

    hand: Any
    model: str
    _works: pd.DataFrame

    @property
    def log10_gain(self) -> float:
        """The ceiling: the largest log10 factor of a blend against the best single hand."""
        return float(self._works["log10_gain"].max())

    def pvalue(self, log10_gain: ArrayLike) -> Any:
        """Say where a gain lies: the share of the solo works, and itself, that gain as much.

        Among ``n`` solo works it is never below ``1 / (n + 1)``. A gain grows with a text's
        length, so the rank is fair only for a text about as long as they are.
        """
        solo = np.sort(self._works["log10_gain"].to_numpy())
        gains = np.asarray(log10_gain, dtype=float)
        ranks = np.where(np.isnan(gains), np.nan, 1 - solo.searchsorted(gains) / (len(solo) + 1))
        if isinstance(log10_gain, pd.Series):
            return pd.Series(ranks, index=log10_gain.index, name="pvalue")
        return ranks if ranks.ndim else float(ranks)

    def summary(self) -> str:
        """State the ceiling, and the work that sets it."""
        gains = self._works["log10_gain"]
        return (
            f"Ceiling of {counted(len(gains), 'solo work')} by {quoted([self.hand])}, {self.model} "
            f"profiles: log10 gain {gains.max():+.2f}\n"
            f"Set by {quoted([gains.idxmax()])}; the median is {gains.median():+.2f}"
        )

    def to_frame(self) -> pd.DataFrame:
        """Give each solo work's ``log10_gain`` and ``tokens``."""
        return self._works.copy()

    def plot(self, ax: Axes | None = None) -> Axes:
        """Draw the twenty largest gains."""
        return bars(self._works["log10_gain"].nlargest(20), "log10 gain of a blend", ax)


def ceiling(
    references: Hands, *, model: str = "fixed", progress: bool = True, n_jobs: int | None = None
) -> Ceiling:
    """Find the gains that a blend earns on the first hand's solo works.

    A gain is evidence of a second hand only if it stands clear of these.

    Parameters
    ----------
    references : mapping
        The counts of each hand's undisputed works. The first hand's are left out and scored in
        turn. Another hand may be given as a `Profile`.
    model : {"fixed", "hierarchical"}
        The kind of `Profile` made from counts.
    progress, n_jobs
        Whether a long run shows a progress bar, and the number of joblib's workers.

    Examples
    --------
    >>> c = ceiling({"A": [[30, 10], [28, 12], [22, 18]], "B": [[10, 30]]})
    >>> round(c.log10_gain, 2), c.pvalue(5)
    (0.75, 0.25)
    """
    one_of(model, "model", PROFILE_KINDS)
    hands = Cast.of(references).hands
    host = hands[0]
    if not isinstance(host.given, Works):
        raise TypeError(
            f"The first hand, {quoted([host.name])}, is a profile, which has no works to score. "
            "Pass the counts of its solo works."
        )
    check_spare_work(host.given.table, model)
    own, urns = FittedHand(host.given.table, model), tuple(hand.urn(model) for hand in hands)
    scorer = Scorer(urns, Urn((1,) * len(urns), 1), left_out=(0, own))
    works = scorer.table(own.works, np.arange(len(host.given)), progress, n_jobs)
    return Ceiling(host.name, model, works[["log10_gain", "tokens"]])
