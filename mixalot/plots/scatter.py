"""A map of texts as points in a plane."""

from typing import TYPE_CHECKING

import pandas as pd

from mixalot.plots.canvas import canvas, colour, legend, marker, plain

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_MOST_NAMED_POINTS = 40
_MOST_NAMED_GROUPS = 20


def labelled_points(
    points: pd.DataFrame, xlabel: str, ylabel: str, ax: "Axes | None" = None
) -> "Axes":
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
        for label, (x, y) in zip(points.index, xy, strict=True):
            name = plain(label[1:] if grouped else label)
            ax.annotate(
                name, (x, y), (0, 5), textcoords="offset points", ha="center", size="x-small"
            )
    ax.margins(0.08)
    ax.set(xlabel=plain(xlabel), ylabel=plain(ylabel))
    return ax
