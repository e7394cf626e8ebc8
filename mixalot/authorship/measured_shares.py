"""A share that may be exactly 0 or 1, held as probabilities on a grid."""

from dataclasses import dataclass
from functools import cached_property

lazy from matplotlib.axes import Axes

from mixalot.core.arrays import Floats
from mixalot.core.numerics.distributions import Histogram
from mixalot.models.shares import Share
from mixalot.plots.attributions import mark_ends


@dataclass(frozen=True, eq=False, repr=False)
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
