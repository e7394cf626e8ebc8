"""Pictures of a segmentation: how many segments, and where the cuts fall."""

from typing import Any

import numpy as np
import pandas as pd

from mixalot.core.arrays import log_domain
from mixalot.plots.canvas import (
    Axes,
    canvas,
    colour,
    label_height,
    label_units,
    legend,
    marker,
    short_names,
)


@log_domain
def segment_numbers(posteriors: pd.Series | pd.DataFrame, ax: Axes | None = None) -> Axes:
    """Draw the posterior on the number of segments as bars.

    Parameters
    ----------
    posteriors : Series or DataFrame
        Probabilities indexed by the number of segments, with a column for each analysis.
    """
    table = pd.DataFrame(posteriors)
    ax = canvas(ax, width=4.0, height=2.8)
    width = 0.8 / table.shape[1]
    drawn = [
        ax.bar(table.index + (i + 0.5) * width - 0.4, column, width, color=colour(i))
        for i, column in enumerate(table.to_numpy().T)
    ]
    ax.set_xticks(table.index[:: 1 + len(table) // 13])
    ax.set(ylim=(0, 1.05), xlabel="Number of segments", ylabel="Posterior probability")
    if len(drawn) > 1:
        legend(ax, drawn, _names(table))
    return ax


@log_domain
def cut_strip(boundaries: pd.Series | pd.DataFrame, ax: Axes | None = None) -> Axes:
    """Draw the probability of a cut after each unit, and name the likeliest cuts.

    Parameters
    ----------
    boundaries : Series or DataFrame
        Probabilities indexed by the unit before the cut, with a column for each analysis.
    """
    table = pd.DataFrame(boundaries)
    values, x = table.to_numpy(), np.arange(len(table))
    ax = canvas(ax, width=7.2, height=2.7 + label_height(table.index))
    dots = []
    for i, column in enumerate(values.T):
        seen = column > 0.005
        places = x[seen] + 0.6 * ((i + 0.5) / table.shape[1] - 0.5)
        ax.vlines(places, 0, column[seen], color=colour(i), linewidth=1.6)
        dots += ax.plot(places, column[seen], marker(i), color=colour(i), markersize=4)
    peaks, named, names = values.max(axis=1), [-len(table)], short_names(table.index)
    for j in np.argsort(-peaks, kind="stable")[:8]:
        if peaks[j] > 0.2 and np.abs(j - named).min() > len(table) / 25:
            named.append(j)
            ax.text(j, peaks[j] + 0.04, names[j], ha="center", va="bottom", fontsize="small")
    ax.set_yticks([0, 0.5, 1])
    ax.set(xlim=(-1, len(table)), ylim=(0, 1.18), xlabel="Cut after", ylabel="Probability of a cut")
    if len(dots) > 1:
        legend(ax, dots, _names(table))
    label_units(ax, x.astype(float), table.index)
    return ax


def _names(table: pd.DataFrame) -> list[Any]:
    """The columns as a legend shows them: "alpha = 1" if they are values of ``alpha``."""
    name = table.columns.name
    return [column if name is None else f"{name} = {column}" for column in table.columns]
