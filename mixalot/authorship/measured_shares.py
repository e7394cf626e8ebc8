"""A share that may be exactly 0 or 1, held as probabilities on a grid."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from mixalot.core.arrays import Floats, log_domain
from mixalot.models.shares import Share

if TYPE_CHECKING:
    from matplotlib.axes import Axes


@dataclass(frozen=True, eq=False, repr=False)
class MeasuredShare(Share):
    """A hand's share of the tokens under the model of style, from `attribute` or `trace`.

    It has a probability at exactly 0 and at exactly 1, which `cdf` and the intervals include and
    `pdf` does not.
    """

    # At 0, in each of equal cells from 0 to 1, and at 1.
    _masses: Floats

    def mean(self) -> float:
        """The posterior mean."""
        return float(moments(self._masses)[0])

    def var(self) -> float:
        """The posterior variance."""
        return float(moments(self._masses)[1])

    def _pdf(self, x: Floats) -> Floats:
        cells = len(self._masses) - 2
        return np.asarray(self._masses[1 + np.minimum(x * cells, cells - 1).astype(int)] * cells)

    def _cdf(self, x: Floats) -> Floats:
        below = self._masses[:-1].cumsum().clip(max=1)
        return np.where(x < 1, np.interp(x, np.linspace(0, 1, len(below)), below), 1.0)

    def _ppf(self, q: Floats) -> Floats:
        return quantiles(self._masses[None], q).ravel()

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """Draw the density, with the 90% interval shaded and the probabilities of 0 and 1."""
        from mixalot.plots.attributions import mark_ends

        return mark_ends(super().plot(ax), self._masses[0], self._masses[-1])


def grid(cells: int) -> Floats:
    """The share that each mass stands for: 0, the middle of each cell, and 1."""
    return np.concatenate([[0], (np.arange(cells) + 0.5) / cells, [1]])


@log_domain
def moments(masses: Floats) -> tuple[Floats, Floats]:
    """The mean and variance of each row of `masses`."""
    cells = masses.shape[-1] - 2
    mean = (masses @ grid(cells)).clip(0, 1)
    between = (masses * (grid(cells) - mean[..., None]) ** 2).sum(axis=-1)
    return mean, between + masses[..., 1:-1].sum(axis=-1) / (12 * cells**2)


@log_domain
def quantiles(masses: Floats, levels: Floats) -> Floats:
    """The quantiles at `levels` of each row of `masses`."""
    edges = np.linspace(0, 1, masses.shape[1] - 1)
    found = np.array([np.interp(levels, below, edges) for below in masses[:, :-1].cumsum(axis=1)])
    return np.where(levels == 0, 0.0, np.where(levels == 1, 1.0, found))
