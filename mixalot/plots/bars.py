"""Bars for a labelled series of numbers."""

import pandas as pd

from mixalot.plots.canvas import GREY, Axes, canvas, colour, plain


def bars(values: pd.Series, xlabel: str, ax: Axes | None = None) -> Axes:
    """Draw a horizontal bar for each value, the first on top, coloured by its sign."""
    ax = canvas(ax, height=1.0 + 0.28 * len(values))
    rows = range(len(values))
    drawn = ax.barh(rows, values, color=[colour(int(value < 0)) for value in values])
    numbers = [f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}" for value in values]
    ax.bar_label(drawn, numbers, padding=3, fontsize="small")
    ax.set_yticks(rows, [plain(label) for label in values.index])
    ax.set_ylim(len(values) - 0.4, -0.6)
    ax.margins(x=0.15)
    ax.axvline(0, color=GREY, linewidth=0.8)
    ax.set_xlabel(plain(xlabel))
    return ax
