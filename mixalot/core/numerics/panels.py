"""Many densities of one peak each, tabulated together on shared Chebyshev panels."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.polynomial import chebyshev

from mixalot.core.arrays import Floats, Ints, log_domain
from mixalot.core.numerics.distributions import invert

_DEGREE = 32
NODES = -np.cos(np.pi * np.arange(_DEGREE + 1) / _DEGREE)
_TO_SERIES = np.linalg.inv(chebyshev.chebvander(NODES, _DEGREE)).T
_TO_INTEGRAL = chebyshev.chebint(_TO_SERIES, lbnd=-1, axis=1)
_WEIGHTS = _TO_INTEGRAL.sum(axis=1)
_NEGLIGIBLE = 40.0  # Nats below the peak.

# Given some densities, a point and offsets from it: the rise of each log density over each offset.
type Rise = Callable[[Ints, float, Floats], Floats]


@dataclass(frozen=True, eq=False)
class Panels:
    """Normalised densities at the nodes of their panels, in order and padded with zeros."""

    left: Floats  # (density, panel)
    width: Floats
    values: Floats  # (density, panel, node)
    anchor: Floats  # For each density, the left end of the panel that holds its peak ...
    log_at_anchor: Floats  # ... and the log of the normalised density there.

    @property
    def points(self) -> Floats:
        """Where the `values` are."""
        return np.asarray(self.left[..., None] + self.width[..., None] * (NODES + 1) / 2)

    @log_domain
    def expect(self, integrand: Floats) -> Floats:
        """The mean under each density of a smooth function, given at the `points`."""
        return np.asarray((((self.values * integrand) @ _WEIGHTS) * self.width / 2).sum(axis=1))

    @log_domain
    def cdf(self, rows: Ints, t: Floats) -> Floats:
        """The distribution function of each of the densities `rows`, at the matching `t`."""
        started = (self.left[rows] <= t[:, None]) & (self.width[rows] > 0)
        panel = np.maximum(started.sum(axis=1) - 1, 0)
        x = np.clip(2 * (t - self.left[rows, panel]) / self.width[rows, panel] - 1, -1, 1)
        return np.asarray(np.clip(self._local_cdf(rows, panel)(x)[0], 0, 1))

    @log_domain
    def ppf(self, rows: Ints, q: Floats) -> Floats:
        """The quantile of each of the densities `rows`, at the matching `q`."""
        started = (self._mass_before[rows] <= q[:, None]) & (self.width[rows] > 0)
        panel = started.sum(axis=1) - 1
        x = invert(self._local_cdf(rows, panel), q, np.zeros(len(q)), -1, 1)
        return np.asarray(self.left[rows, panel] + self.width[rows, panel] * (x + 1) / 2)

    @cached_property
    def _mass_before(self) -> Floats:
        masses = (self.values @ _WEIGHTS) * self.width / 2
        return np.asarray(masses.cumsum(axis=1) - masses)

    def _local_cdf(self, rows: Ints, panel: Ints) -> Callable[[Floats], tuple[Floats, Floats]]:
        """The distribution function and its slope across one panel of each row, from -1 to 1."""
        values = self.values[rows, panel] * self.width[rows, panel, None] / 2
        series, integral = values @ _TO_SERIES, values @ _TO_INTEGRAL
        before = self._mass_before[rows, panel]

        def evaluate(x: Floats) -> tuple[Floats, Floats]:
            basis = np.cos(np.arccos(x)[:, None] * np.arange(_DEGREE + 2))
            return before + np.vecdot(basis, integral), np.vecdot(basis[:, :-1], series)

        return evaluate


@log_domain
def tabulate(rise: Rise, reach: float, noise: Floats) -> Panels:
    """Tabulate unimodal densities that are negligible beyond ``-reach`` and `reach`.

    A panel is halved until each density on it is resolved or negligible. One peak cannot hide
    between nodes, since the panel that holds it also holds the highest node. `noise` is the
    rounding error of each log density near its peak, which no halving can remove.
    """
    outer = 4.0 ** np.arange(np.ceil(np.log(reach) / np.log(4)) + 1)
    edges = np.concatenate([-outer[::-1], [0], outer])
    depth = _NEGLIGIBLE + np.log(outer[-1])
    everyone = np.arange(len(noise))
    starts = rise(everyone, 0.0, edges)
    # Away from the peak a density is highest at an end, which spares most of the first panels.
    ends = np.maximum(starts[:, :-1], starts[:, 1:])
    needed = ends > ends.max(axis=1, keepdims=True) - depth
    pending = [
        (edges[i], width, everyone[needed[:, i]], starts[needed[:, i], i])
        for i, width in enumerate(np.diff(edges))
    ]
    done, settled_peak = [], np.full(len(noise), -np.inf)
    while pending := [panel for panel in pending if len(panel[2])]:
        rises = [rise(rows, left, width * (NODES + 1) / 2) for left, width, rows, _ in pending]
        tops = [logs.max(axis=1) for logs in rises]
        # The nodes of a panel since halved do not count: both its halves might lie far below them.
        peak = settled_peak.copy()
        for (_, _, rows, start), top in zip(pending, tops, strict=True):
            peak[rows] = np.maximum(peak[rows], start + top)
        halves = []
        for (left, width, rows, start), logs, top in zip(pending, rises, tops, strict=True):
            heights = start + top
            drop = peak[rows] - heights
            error = np.abs(np.exp(logs - top[:, None]) @ _TO_SERIES[:, -3:]).sum(axis=1)
            resolved = error * np.minimum(np.exp(-drop) * max(width, 1), 1) < noise[rows]
            keep, split = resolved & (drop < depth), ~resolved & (drop < depth)
            np.maximum.at(settled_peak, rows[keep], heights[keep])
            done.append(
                (rows[keep], np.full((keep.sum(), 2), [left, width]), heights[keep], logs[keep])
            )
            middle = start[split] + logs[split, _DEGREE // 2]
            halves.append((left, width / 2, rows[split], start[split]))
            halves.append((left + width / 2, width / 2, rows[split], middle))
        pending = halves
    rows, places, heights, logs = map(np.concatenate, zip(*done, strict=True))
    kept = heights > settled_peak[rows] - depth
    return _assemble(rows[kept], places[kept], logs[kept])


def _assemble(rows: Ints, places: Floats, rises: Floats) -> Panels:
    """Line up each density's panels, and join them end to end.

    Heights measured from afar carry the rounding of a huge log-likelihood; rises across the
    panels near the peak do not.
    """
    order = np.lexsort((places[:, 0], rows))
    sizes = np.bincount(rows)
    filled = np.arange(sizes.max()) < sizes[:, None]
    left, width = np.zeros((2, *filled.shape))
    left[filled], width[filled] = places[order].T
    logs = np.zeros((*filled.shape, _DEGREE + 1))
    logs[filled] = rises[order]
    starts = np.zeros(filled.shape)
    starts[:, 1:] = logs[:, :-1, -1].cumsum(axis=1)
    logs = np.where(filled[..., None], logs + starts[..., None], -np.inf)
    everyone, highest = np.arange(len(sizes)), logs.max(axis=2).argmax(axis=1)
    logs -= logs[everyone, highest].max(axis=1)[:, None, None]
    values = np.exp(logs)
    totals = ((values @ _WEIGHTS) * width / 2).sum(axis=1)
    log_at_anchor = logs[everyone, highest, 0] - np.log(totals)
    return Panels(
        left, width, values / totals[:, None, None], left[everyone, highest], log_at_anchor
    )
