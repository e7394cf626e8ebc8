"""The distribution of one hand's share of a text."""

from abc import abstractmethod
from collections.abc import Callable, Hashable
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.special import ndtr
lazy from scipy.integrate import cubature
lazy from scipy.stats import rv_continuous

from mixalot.common.arguments import Seed, probability, whole_number
from mixalot.common.results import Result
from mixalot.core.arrays import Floats, log_domain
from mixalot.core.limits import check_memory
from mixalot.core.numerics.distributions import Distribution, Histogram
from mixalot.plots.attributions import mark_ends
from mixalot.plots.canvas import Axes
from mixalot.plots.shares import share_curves

_POINTS_AT_ONCE = 10_000


class Share(Result):
    """The posterior of a hand's share, from 0 to 1, used like a frozen ``scipy.stats`` variable.

    `blend` gives a `BlendShare`, which assumes the stated profiles and has exact values.
    `attribute` and `trace` give a `MeasuredShare`, from the model of style.

    Attributes
    ----------
    hand : label
        Whose share it is.
    """

    hand: Hashable

    @property
    @abstractmethod
    def _distribution(self) -> Distribution: ...

    def mean(self) -> float:
        """The posterior mean."""
        return self._distribution.mean

    def var(self) -> float:
        """The posterior variance."""
        return self._distribution.var

    def std(self) -> float:
        """The posterior standard deviation."""
        return float(np.sqrt(self.var()))

    def median(self) -> float:
        """The share that is as likely to be too high as too low."""
        return float(self.ppf(0.5))

    def pdf(self, x: ArrayLike) -> Any:
        """The density at `x`, a number or an array."""
        return _on_unit_interval(self._distribution.pdf, x, below=0.0, above=0.0)

    def logpdf(self, x: ArrayLike) -> Any:
        """The natural logarithm of `pdf`."""
        return log_domain(self._scipy().logpdf)(x)

    def cdf(self, x: ArrayLike) -> Any:
        """The probability that the share is at most `x`."""
        return _on_unit_interval(self._distribution.cdf, x, below=0.0, above=1.0)

    def sf(self, x: ArrayLike) -> Any:
        """The probability that the share is above `x`: ``1 - cdf(x)``, so noise below 1e-15."""
        return 1 - self.cdf(x)

    def ppf(self, q: ArrayLike) -> Any:
        """The quantile at `q`: the inverse of `cdf`."""
        return _on_unit_interval(self._distribution.ppf, q, below=np.nan, above=np.nan)

    def interval(self, confidence: float = 0.9) -> tuple[float, float]:
        """The interval that holds probability `confidence`, with equal tails outside it."""
        lower, upper = self.ppf(tails(confidence))
        return float(lower), float(upper)

    def rvs(
        self,
        size: int | tuple[int, ...] | None = None,
        random_state: Any = None,
        *,
        rng: Seed = None,
    ) -> Any:
        """Draw shares from the posterior, seeded by `rng` or by SciPy's `random_state`."""
        if random_state is not None and rng is not None:
            raise TypeError("rng and random_state both seed the draws. Pass only one.")
        check_memory(4 * np.prod(size or 1, dtype=float), "the draws", "Draw in batches.")
        seed = np.random.default_rng(rng) if random_state is None else random_state
        return self._scipy().rvs(size=size, random_state=seed)

    def moment(self, order: int) -> float:
        """The posterior mean of the share to the power `order`."""
        return float(self._scipy().moment(whole_number(order, "order", least=0)))

    @log_domain
    def expect(
        self,
        func: Callable[[float], float] | None = None,
        lb: float | None = None,
        ub: float | None = None,
        conditional: bool = False,
    ) -> float:
        """The mean of `func` of the share, over shares from `lb` to `ub`, both included.

        With `conditional` it is divided by the probability of that range.
        """
        low = self.cdf(lb) if lb else 0.0
        high = 1.0 if ub is None else self.cdf(ub)
        if lb == 1:  # Any probability of exactly 1 is in the range.
            low = self.cdf(np.nextafter(1, 0))
        if high <= low:
            return np.nan if conditional else 0.0
        function = np.vectorize(func or float, otypes=[float])

        # Over the quantiles, no narrow peak is missed, nor any probability of exactly 0 or 1.
        def integrand(z: Floats) -> Floats:
            weights = np.exp(-(z**2) / 2) / np.sqrt(2 * np.pi)
            return np.asarray(function(self.ppf(low + (high - low) * ndtr(z))) * weights)

        mean = cubature(integrand, [-7.5], [7.5], rtol=1e-10, atol=1e-10).estimate.item()
        return float(mean if conditional else mean * (high - low))

    def _scipy(self) -> Any:
        """The share as a SciPy distribution."""
        methods = {
            "_pdf": lambda _, x: self.pdf(x),
            "_ppf": lambda _, q: self.ppf(q),
            "_stats": lambda _: (self.mean(), self.var(), None, None),
            "_munp": lambda _, n: self.expect(lambda x: x**n),
        }
        return type("share", (rv_continuous,), methods)(a=0, b=1)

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

    def plot(self, ax: Axes | None = None) -> Axes:
        """Draw the density, with the 90% interval shaded."""
        return share_curves({self.hand: self}, f"Share of {self.hand}", ax)


class MeasuredShare(Share):
    """A hand's share of the tokens under the model of style, from `attribute` or `trace`.

    It has a probability at exactly 0 and at exactly 1, which `cdf` and the intervals include and
    `pdf` does not.
    """

    _masses: Floats

    @cached_property
    def _distribution(self) -> Histogram:
        return Histogram(self._masses)

    def plot(self, ax: Axes | None = None) -> Axes:
        """Draw the density, with the 90% interval shaded and the probabilities of 0 and 1."""
        return mark_ends(super().plot(ax), self._masses[0], self._masses[-1])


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
