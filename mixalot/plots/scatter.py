"""A map of texts as points in a plane."""

import numpy as np
import pandas as pd
lazy from matplotlib.axes import Axes

from mixalot.core.arrays import Floats
from mixalot.plots.canvas import canvas, colour, legend, marker, plain

_MOST_NAMED_POINTS = 40
_MOST_NAMED_GROUPS = 20


def labelled_points(points: pd.DataFrame, xlabel: str, ylabel: str, ax: Axes | None = None) -> Axes:
    """Plot the first column of `points` against the second.

    Under a MultiIndex, rows are grouped by its first level. Points are named if they are few.
    """
    ax = canvas(ax, width=7.2, height=4.8)
    xy = points.to_numpy()
    grouped = points.index.nlevels > 1
    codes, groups = pd.factorize(points.index.get_level_values(0), use_na_sentinel=False)
    size = 6 if len(xy) < 300 else 3
    dots = []
    for i in range(len(groups) if grouped else 1):
        x, y = (xy[codes == i] if grouped else xy).T
        dots += ax.plot(x, y, marker(i), color=colour(i), markersize=size, alpha=0.8)
    if grouped and len(groups) <= _MOST_NAMED_GROUPS:
        legend(ax, dots, list(groups))
    if len(xy) <= _MOST_NAMED_POINTS:
        _name_points(ax, xy, [plain(label[1:] if grouped else label) for label in points.index])
    ax.margins(0.08)
    ax.set(xlabel=plain(xlabel), ylabel=plain(ylabel))
    return ax


def _name_points(ax: Axes, xy: Floats, names: list[str]) -> None:
    """Put each name on the side of its point where it covers least."""
    size = np.array([ax.bbox.width, ax.bbox.height]) * 72 / ax.figure.dpi
    places = (xy - xy.min(axis=0)) / np.ptp(xy, axis=0).clip(1e-9) * size * 0.85
    # Centres and half-sizes, in points, of what is drawn so far.
    centres, halves = places, np.full(places.shape, 3.0)
    for point, place, name in zip(xy, places, names, strict=True):
        half = np.array([2.1 * len(name), 4.0])
        offsets = (half + 5) * np.array([[0, 1], [0, -1], [1, 0], [-1, 0]])
        overlaps = (half + halves - np.abs(place + offsets[:, None] - centres)).clip(0)
        offset = offsets[overlaps.prod(axis=2).sum(axis=1).argmin()]
        ax.annotate(
            name, point, offset, textcoords="offset points", ha="center", va="center", size=7
        )
        centres, halves = np.vstack([centres, place + offset]), np.vstack([halves, half])
