"""A picture of a tree whose branches may fork more than two ways."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
lazy from matplotlib.axes import Axes

from mixalot.core.arrays import Floats, Ints
from mixalot.plots.canvas import GREY, canvas, colour, plain

_MOST_LABELS = 250


def branches(
    labels: pd.Index,
    members: Sequence[Ints],
    heights: Floats | None,
    notes: Sequence[str],
    foot: float,
    ax: Axes | None = None,
) -> Axes:
    """Join the `members` of each branch, children first, at its height or else at its depth.

    The leaves stand at `foot`. Under a MultiIndex, they are coloured by its first level.
    """
    n = len(labels)
    ax = canvas(ax, width=7.2, height=1.0 + 0.16 * min(n, _MOST_LABELS))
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
    ax.plot(
        *np.insert(np.array(lines), 2, np.nan, axis=1).reshape(-1, 2).T, color=GREY, linewidth=1
    )
    shown = order[:: 1 + (n - 1) // _MOST_LABELS]
    ax.set_yticks(order.argsort()[shown], list(map(plain, labels[shown])), size=8)
    if labels.nlevels > 1:
        groups = pd.factorize(labels.get_level_values(0))[0][shown].tolist()
        for tick, group in zip(ax.get_yticklabels(), groups, strict=True):
            tick.set_color(colour(group))
    ax.set(xlim=(foot, x[0] + 0.03 * (x[0] - foot or 1)), ylim=(n - 0.4, -0.8))
    ax.tick_params(axis="y", length=0)
    ax.spines["left"].set_visible(False)
    return ax
