"""Pictures of calibrated answers: a hand for each unit, and shares that may be 0 or 1."""

from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from mixalot.core.arrays import log_domain
from mixalot.plots.canvas import canvas, colour, legend, plain

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_HATCHES = ("", "//", "..", "xx")


@log_domain
def hand_strip(probabilities: pd.DataFrame, ax: "Axes | None" = None) -> "Axes":
    """Stack the probability of each hand over each unit.

    Parameters
    ----------
    probabilities : DataFrame
        A row per unit and a column per hand. A row of NaN is left blank.
    ax : Axes, optional
        Where to draw; by default a new figure.
    """
    ax = canvas(ax, width=7.2, height=2.6)
    units, values = probabilities.index, probabilities.fillna(0).to_numpy()
    tops, edges = values.cumsum(axis=1), np.arange(len(units) + 1) - 0.5
    bands = [
        ax.stairs(
            top,
            edges,
            baseline=top - height,
            fill=True,
            facecolor=colour(i),
            edgecolor="white",
            linewidth=0,
            hatch=_HATCHES[i % len(_HATCHES)],
        )
        for i, (top, height) in enumerate(zip(tops.T, values.T, strict=True))
    ]
    longest = max(len(plain(label)) for label in units)
    ticks = range(0, len(units), 1 + len(units) * (longest + 3) // 60)
    ax.set_xticks(ticks, [plain(units[i]) for i in ticks])
    ax.set(
        xlim=edges[[0, -1]], ylim=(0, 1), yticks=[0, 0.5, 1], xlabel="Unit", ylabel="Probability"
    )
    legend(ax, bands, list(probabilities.columns))
    return ax


def mark_ends(ax: "Axes", none: float, whole: float) -> "Axes":
    """Write above a share's density the probabilities that it is exactly 0 and exactly 1."""
    ax.set_title(f"Exactly 0: {none:.0%}", loc="left", fontsize="small")
    ax.set_title(f"Exactly 1: {whole:.0%}", loc="right", fontsize="small")
    return ax
