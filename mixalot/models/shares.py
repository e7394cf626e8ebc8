"""The distribution of one hand's share of a text."""

from abc import abstractmethod
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from mixalot.common.arguments import Seed, probability
from mixalot.common.results import Result
from mixalot.core.arrays import Floats, log_domain
from mixalot.core.limits import check_limit

if TYPE_CHECKING:
    from matplotlib.axes import Axes

MAX_SHARE_DRAWS = 10_000_000
_POINTS_AT_ONCE = 10_000


@dataclass(frozen=True, eq=False, repr=False)
class Share(Result):
    """The posterior of a hand's share, from 0 to 1, used like a frozen ``scipy.stats`` variable.

    Attributes
    ----------
    hand : str
        Whose share it is.
    """

    hand: Hashable

    @abstractmethod
    def mean(self) -> float:
        """The posterior mean."""

    @abstractmethod
    def var(self) -> float:
        """The posterior variance."""

    # These three get a flat array of numbers from 0 to 1, both included.
    @abstractmethod
    def _pdf(self, x: Floats) -> Floats: ...

    @abstractmethod
    def _cdf(self, x: Floats) -> Floats: ...

    @abstractmethod
    def _ppf(self, q: Floats) -> Floats: ...

    def std(self) -> float:
        """The posterior standard deviation."""
        return float(np.sqrt(self.var()))

    def median(self) -> float:
        """The share that is as likely to be too high as too low."""
        return float(self.ppf(0.5))

    def pdf(self, x: ArrayLike) -> Any:
        """The density at `x`, a number or an array."""
        return _on_unit_interval(self._pdf, x, below=0.0, above=0.0)

    def cdf(self, x: ArrayLike) -> Any:
        """The probability that the share is at most `x`."""
        return _on_unit_interval(self._cdf, x, below=0.0, above=1.0)

    def sf(self, x: ArrayLike) -> Any:
        """The probability that the share is above `x`: ``1 - cdf(x)``, so noise below 1e-15."""
        return 1 - self.cdf(x)

    def ppf(self, q: ArrayLike) -> Any:
        """The quantile at `q`: the inverse of `cdf`."""
        return _on_unit_interval(self._ppf, q, below=np.nan, above=np.nan)

    def interval(self, confidence: float = 0.9) -> tuple[float, float]:
        """The interval that holds probability `confidence`, with equal tails outside it."""
        lower, upper = self.ppf(tails(confidence))
        return float(lower), float(upper)

    def rvs(self, size: int | tuple[int, ...] | None = None, *, rng: Seed = None) -> Any:
        """Draw shares from the posterior."""
        draws = np.prod(1 if size is None else size, dtype=float)
        check_limit(draws, MAX_SHARE_DRAWS, "draws of a share", "Draw in batches.")
        return self.ppf(np.random.default_rng(rng).random(size))

    def summary(self) -> str:
        """State the mean and the 90% interval."""
        lower, upper = self.interval()
        return f"Share of {self.hand}: {self.mean():.3f} (90% interval {lower:.3f} to {upper:.3f})"

    def to_frame(self) -> pd.DataFrame:
        """Give one row: ``mean``, ``std``, and the 90% interval as ``lower`` and ``upper``."""
        return pd.DataFrame(
            [[self.mean(), self.std(), *self.interval()]],
            index=pd.Index([self.hand], name="hand", tupleize_cols=False),
            columns=["mean", "std", "lower", "upper"],
        )

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """Draw the density, with the 90% interval shaded."""
        from mixalot.plots.shares import share_curves

        return share_curves({self.hand: self}, f"Share of {self.hand}", ax)


def tails(confidence: float) -> Floats:
    """The two quantiles that bound an interval of probability `confidence`."""
    outside = (1 - probability(confidence, "confidence")) / 2
    return np.array([outside, 1 - outside])


@log_domain
def _on_unit_interval(
    function: Callable[[Floats], Floats], x: ArrayLike, below: float, above: float
) -> Any:
    points = np.asarray(x, dtype=float)
    values = np.where(points < 0, below, np.where(points > 1, above, np.nan))
    inside = (points >= 0) & (points <= 1)
    if inside.any():
        blocks = np.array_split(points[inside], 1 + (inside.sum() - 1) // _POINTS_AT_ONCE)
        values[inside] = np.concatenate([function(block) for block in blocks])
    return values[()]
