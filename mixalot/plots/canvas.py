"""What all the pictures share: their axes, their colours and their treatment of labels."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
lazy from matplotlib import axes

from mixalot.core.arrays import Floats

type Axes = axes.Axes  # An alias, so that a signature can be shown without matplotlib.

# Okabe and Ito's palette, which stays distinct under the common kinds of colour blindness.
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000")
MARKERS = ("o", "s", "^", "D", "v", "P", "X", "<", ">", "*", "h")
GREY = "#767676"
_TICK_POINTS, _LONGEST_TICK = 8, 44


def canvas(ax: Axes | None, width: float = 6.4, height: float = 4.0) -> Axes:
    """Return `ax`, or the axes of a new figure of the given size in inches."""
    if ax is not None:
        return ax
    try:
        from matplotlib import pyplot
    except ImportError as error:
        raise ImportError(
            "Plotting needs matplotlib, which comes with mixalot's extra 'plot'. Run "
            'pip install ".[plot]" in a clone of mixalot, or pip install matplotlib.'
        ) from error
    _, ax = pyplot.subplots(figsize=(width, height), layout="constrained")
    ax.spines[["top", "right"]].set_visible(False)
    return ax


def colour(position: int) -> str:
    """The colour of the series at `position`."""
    return COLOURS[position % len(COLOURS)]


def marker(position: int) -> str:
    """The marker of the series at `position`, which tells series apart without colour."""
    return MARKERS[position % len(MARKERS)]


def plain(label: Any) -> str:
    """Write a user's label so that matplotlib shows it as it is, dollar signs and all."""
    return (
        " ".join(map(plain, label)) if isinstance(label, tuple) else str(label).replace("$", r"\$")
    )


def legend(ax: Axes, handles: Sequence[Any], labels: Sequence[Any]) -> None:
    """Put a legend beside the axes. Passing labels in keeps those that start with ``_``."""
    names = [plain(label) for label in labels]
    ax.legend(handles, names, frameon=False, loc="upper left", bbox_to_anchor=(1, 1))


def short_names(labels: pd.Index) -> list[str]:
    """Write `labels` without the leading levels that all of them share, or a long middle."""
    while isinstance(labels, pd.MultiIndex) and len(labels.unique(0)) == 1 < labels.nlevels:
        labels = labels.droplevel(0)
    half = _LONGEST_TICK // 2
    names = [plain(label).replace(r"\$", "$") for label in labels]
    return [plain(n if len(n) <= _LONGEST_TICK else f"{n[:half]}…{n[-half:]}") for n in names]


def label_height(labels: pd.Index) -> float:
    """The inches that `labels` take when they stand on end."""
    return 0.06 * max(map(len, short_names(labels)), default=0)


def label_units(ax: Axes, centres: Floats, labels: pd.Index) -> None:
    """Name every place on the x axis that has room, on end if that lets more be named.

    Call it last, when the limits and the legend have settled how much room there is.
    """
    names = short_names(labels)
    ax.set_xticks([])
    ax.figure.figure.draw_without_rendering()  # The whole figure, if this is a part of one.
    points = centres / np.ptp(ax.get_xlim()) * ax.bbox.width * 72 / ax.figure.dpi

    def fitting(room: float) -> list[int]:
        kept: list[int] = []
        for i, point in enumerate(points):
            if not kept or point - points[kept[-1]] >= room:
                kept.append(i)
        return kept

    level = fitting(0.65 * _TICK_POINTS * (max(map(len, names), default=0) + 1))
    upright = fitting(_TICK_POINTS)
    turned = len(level) < len(upright) and (len(upright) > len(names) / 2 or len(level) < 8)
    kept = upright if turned else level
    ax.set_xticks(centres[kept], [names[i] for i in kept], size=_TICK_POINTS, rotation=90 * turned)
