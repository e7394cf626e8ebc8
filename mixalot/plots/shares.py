"""Pictures of shares: posterior curves, and means with intervals."""

from collections.abc import Mapping
from functools import reduce
from typing import Any

import numpy as np
import pandas as pd

from mixalot.core.arrays import log_domain
from mixalot.plots.canvas import GREY, Axes, canvas, colour, legend, marker, plain

_LINE_STYLES = ("-", "--", "-.", ":")


@log_domain
def share_curves(shares: Mapping[Any, Any], xlabel: str = "Share", ax: Axes | None = None) -> Axes:
    """Draw the density of each share, with its 90% interval shaded.

    Parameters
    ----------
    shares : mapping
        A label for each distribution: anything with ``pdf``, ``ppf`` and ``interval``.
    xlabel : str
        Whose share it is.
    """
    ax = canvas(ax)
    lines = []
    for i, share in enumerate(shares.values()):
        lower, upper = share.interval(0.9)
        # An even grid alone would step over a narrow peak.
        peak = np.linspace(share.ppf(1e-4), share.ppf(1 - 1e-4), 201)
        x = np.unique(np.r_[np.linspace(0, 1, 201), peak, lower, upper].clip(1e-4, 1 - 1e-4))
        density = share.pdf(x)
        lines += ax.plot(x, density, color=colour(i), linestyle=_LINE_STYLES[i % 4])
        shaded = (x >= lower) & (x <= upper)
        ax.fill_between(x[shaded], density[shaded], color=colour(i), alpha=0.2, linewidth=0)
    ax.set(xlim=(0, 1), xlabel=plain(xlabel), ylabel="Posterior density")
    ax.set_ylim(bottom=0)
    if len(shares) > 1:
        legend(ax, lines, list(shares))
    return ax


def share_intervals(
    tables: pd.DataFrame | Mapping[Any, pd.DataFrame],
    xlabel: str = "Share",
    ax: Axes | None = None,
) -> Axes:
    """Draw each text's share as a dot on its interval.

    Parameters
    ----------
    tables : DataFrame, or a mapping of them
        A row per text, with the columns ``mean``, ``lower`` and ``upper``. The tables of a mapping
        are drawn side by side, and their texts matched by label.
    xlabel : str
        Whose share it is.
    """
    series = {"": tables} if isinstance(tables, pd.DataFrame) else tables
    texts = reduce(lambda a, b: a.union(b, sort=False), (table.index for table in series.values()))
    ax = canvas(ax, height=min(1.0 + len(texts) * (0.16 + 0.08 * len(series)), 40))
    dots = []
    for i, table in enumerate(series.values()):
        shown = table if table.index.equals(texts) else table.reindex(texts)
        y = np.arange(len(texts)) + (i - (len(series) - 1) / 2) * 0.7 / len(series)
        ax.hlines(y, shown["lower"], shown["upper"], color=colour(i), linewidth=1.4)
        dots += ax.plot(shown["mean"], y, marker(i), color=colour(i), markersize=4, clip_on=False)
    ax.axvline(0.5, color=GREY, linestyle="--", linewidth=0.8)
    labelled = range(0, len(texts), 1 + len(texts) // 200)
    ax.set_yticks(labelled, [plain(texts[row]) for row in labelled])
    ax.set(xlim=(0, 1), ylim=(len(texts) - 0.5, -0.5), xlabel=plain(xlabel))
    if len(series) > 1:
        legend(ax, dots, list(series))
    return ax
