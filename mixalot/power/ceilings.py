"""The ceiling: how large a gain a blend earns on works that one hand wrote alone."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from mixalot.common.arguments import one_of
from mixalot.common.counts import Labels, Table, checked_words, quoted
from mixalot.common.results import Result, counted
from mixalot.common.works import Works
from mixalot.core.arrays import Floats, Ints
from mixalot.core.urn.source import Urn
from mixalot.models.profiles import Profile, matched
from mixalot.models.share_tables import MODELS, LeftOut, Scorer
from mixalot.power.hands import Hands, as_hands

if TYPE_CHECKING:
    from matplotlib.axes import Axes


@dataclass(frozen=True, eq=False, repr=False)
class Ceiling(Result):
    """The gains of a blend on one hand's solo works, each left out of that hand's profile.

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
        """The ceiling: the largest factor of a blend against the best single hand, in any work."""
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

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """Draw the twenty largest gains."""
        from mixalot.plots.bars import bars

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
    progress : bool
        Whether a long run shows a progress bar.
    n_jobs : int, optional
        The number of joblib workers.

    Examples
    --------
    >>> c = ceiling({"A": [[30, 10], [28, 12], [22, 18]], "B": [[10, 30]]})
    >>> round(c.log10_gain, 2), c.pvalue(5)
    (0.75, 0.25)
    """
    one_of(model, "model", MODELS)
    (host, *rivals), words = as_hands(references)
    if not isinstance(host.given, Works):
        raise TypeError(
            f"The first hand, {quoted([host.name])}, is a profile, which has no works to score. "
            "Pass the counts of its solo works."
        )
    host.check_works(model)
    profiles = [hand.profile(model) for hand in (host, *rivals)]
    left_out = LeftOut(host.given.table, 0, 1)
    works = _scored(words, profiles, host.given.totals, left_out, progress, n_jobs)
    return Ceiling(host.name, model, works[["log10_gain", "tokens"]].set_axis(host.given.names))


def blend_gains(words: Labels, profiles: Sequence[Profile], texts: Ints) -> Floats:
    """Give the gain of a blend of `profiles` on each of `texts`, without the cost of its shares."""
    return _scored(words, profiles, texts, None)["log10_gain"].to_numpy(copy=True)


def _scored(
    words: Labels, profiles: Sequence[Profile], texts: Ints, left_out: LeftOut | None, *loop: Any
) -> pd.DataFrame:
    table = Table("the texts", texts, pd.RangeIndex(len(texts)), checked_words(words, "words"))
    urns = tuple(matched(table, dict(enumerate(profiles)))[1].values())
    scorer = Scorer(urns, Urn((1,) * len(urns), 1), None, left_out)
    return scorer.table(table, np.arange(len(texts)), *loop)
