"""Pictures of power, and of a text's standing among one author's works."""

from typing import Any

import numpy as np
import pandas as pd

from mixalot.plots.canvas import GREY, Axes, canvas, colour, legend, marker, plain


def power_curves(table: pd.DataFrame, x: str = "tokens", ax: Axes | None = None) -> Axes:
    """Draw power with its error bars against one setting, and the false alarms beneath.

    Parameters
    ----------
    table : DataFrame
        From `blend_power`, `segment_power` or `verify_power`.
    x : str
        The index level to draw along. Each combination of the others gets a curve.
    """
    if x not in table.index.names:
        raise ValueError(f"x={x!r} is not a setting. Choose from {list(table.index.names)}.")
    ax = canvas(ax)
    varied: Any = [n for n in table.index.names if n != x and len(table.index.unique(n)) > 1]
    frame = table.reset_index()
    if pd.api.types.is_numeric_dtype(frame[x]):
        frame = frame.sort_values(x, kind="stable")
    else:
        frame[x] = frame[x].map(plain)
    curves: Any = frame.groupby(varied, sort=False) if varied else [((), frame)]
    handles, labels = [], []
    for i, (key, curve) in enumerate(curves):
        ax.vlines(curve[x], curve["lower"], curve["upper"], color=colour(i), linewidth=1)
        handles += ax.plot(curve[x], curve["power"], marker=marker(i), color=colour(i), ms=4)
        labels.append(", ".join(f"{n} {v}" for n, v in zip(varied, key, strict=True)) or "power")
    alarms = frame.groupby(x, sort=False)["false_alarms"].max()
    handles += ax.plot(alarms.index, alarms, ":", marker=".", color=GREY)
    ax.axhline(0.8, color=GREY, linestyle="--", linewidth=0.8)
    if x == "tokens":
        ax.set_xscale("log")
        if len(alarms) <= 8:
            ax.set_xticks(alarms.index, [f"{n:,}" for n in alarms.index])
            ax.minorticks_off()
    ax.set(ylim=(-0.02, 1.02), xlabel=plain(x).capitalize(), ylabel="Rate of detection")
    legend(ax, handles, [*labels, "false alarms"])
    return ax


def standing(
    works: pd.Series, z: float, interval: tuple[float, float], ax: Axes | None = None
) -> Axes:
    """Draw a text's `z` and its `interval` above the z-scores of the reference `works`."""
    ax = canvas(ax, height=2.2)
    heights = 0.09 * (np.arange(len(works)) % 5 - 2)  # Staggered, so that near neighbours show.
    ax.plot(works.sort_values(), heights, "o", color=colour(0), markersize=4, alpha=0.7)
    ax.hlines(1, *interval, color=colour(1))
    ax.plot(z, 1, marker(1), color=colour(1))
    ax.axvline(0, color=GREY, linewidth=0.8)
    ax.set_yticks([0, 1], ["Works, each left out", "Text"])
    ax.set(ylim=(-0.5, 1.5), xlabel="Distance from the author (z-score)")
    return ax
