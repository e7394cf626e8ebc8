"""Pictures of which texts are alike: a map, a tree, and a matrix of pairs."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
import pandas as pd

from mixalot.core.arrays import Floats, Ints, log_domain
from mixalot.plots.canvas import GREY, Axes, canvas, colour, legend, marker, plain

_MOST_NAMED_POINTS = 40
_MOST_NAMED_GROUPS = 20
_MOST_NAMED_LEAVES = 250
_MOST_NAMED_ROWS = 70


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


def branches(
    labels: pd.Index,
    members: Sequence[Ints],
    heights: Floats | None,
    notes: Sequence[str],
    foot: float,
    ax: Axes | None = None,
) -> Axes:
    """Join the `members` of each branch, children first, at its height or else at its depth.

    A branch may fork more than two ways. The leaves stand at `foot`.
    Under a MultiIndex, they are coloured by its first level.
    """
    n = len(labels)
    ax = canvas(ax, width=7.2, height=1.0 + 0.16 * min(n, _MOST_NAMED_LEAVES))
    # Each leaf is first put with its smallest branch, then that with the next, up to the root.
    key = np.arange(n)
    order = np.arange(n)
    for own in members:
        key[own] = key[own].min()
        order = order[np.argsort(key[order], kind="stable")]
    x, y, top = np.full(n, foot), order.argsort().astype(float), np.arange(n)
    lines = []
    for i, own in enumerate(members):
        children = np.unique(top[own])
        height = x[children].max() + 1 if heights is None else heights[i]
        low, high = y[children].min(), y[children].max()
        lines += [[(x[j], y[j]), (height, y[j])] for j in children]
        lines.append([(height, low), (height, high)])
        top[own], x[children[0]], y[children[0]] = children[0], height, (low + high) / 2
        if notes[i]:
            ax.annotate(
                notes[i], (height, (low + high) / 2), (2, 2), textcoords="offset points", size=7
            )
    points = np.insert(np.array(lines), 2, np.nan, axis=1).reshape(-1, 2)  # NaN lifts the pen.
    ax.plot(*points.T, color=GREY, linewidth=1)
    shown = order[:: 1 + (n - 1) // _MOST_NAMED_LEAVES]
    ax.set_yticks(order.argsort()[shown], list(map(plain, labels[shown])), size=8)
    if labels.nlevels > 1:
        groups = pd.factorize(labels.get_level_values(0))[0][shown].tolist()
        for tick, group in zip(ax.get_yticklabels(), groups, strict=True):
            tick.set_color(colour(group))
    ax.set(xlim=(foot, x[0] + 0.03 * (x[0] - foot or 1)), ylim=(n - 0.4, -0.8))
    ax.tick_params(axis="y", length=0)
    ax.spines["left"].set_visible(False)
    return ax


@log_domain
def pair_matrix(pairs: pd.DataFrame, groups: Ints, title: str, ax: Axes | None = None) -> Axes:
    """Shade a probability for each pair of texts, and outline each run of equal `groups`."""
    n = len(pairs)
    side = 3.2 + 0.13 * min(n, _MOST_NAMED_ROWS)
    ax = canvas(ax, width=side + 1.0, height=side)
    # Rounded, because matplotlib's single-precision floats underflow on tiny probabilities.
    image = ax.imshow(pairs.to_numpy().round(6), cmap="Blues", vmin=0, vmax=1)
    ax.figure.colorbar(image, cax=ax.inset_axes((1.03, 0, 0.03, 1)))
    edges = np.r_[0, np.flatnonzero(np.diff(groups)) + 1, n] - 0.5
    for low, high in pairwise(edges):
        x, y = [low, high, high, low, low], [low, low, high, high, low]
        ax.plot(x, y, color=colour(1), linewidth=1.2, clip_on=False)
    ticks = range(0, n, 1 + (n - 1) // _MOST_NAMED_ROWS)
    names = [plain(pairs.index[i]) for i in ticks]
    ax.set_xticks(ticks, names, rotation=90, fontsize="small")
    ax.set_yticks(ticks, names, fontsize="small")
    ax.set_title(title, fontsize="medium")
    return ax
