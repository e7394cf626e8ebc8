"""A picture of which texts belong together."""

from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
lazy from matplotlib.axes import Axes

from mixalot.core.arrays import log_domain
from mixalot.plots.canvas import canvas, colour, plain

_MOST_LABELS = 70


@log_domain
def pair_matrix(
    pairs: pd.DataFrame, groups: NDArray[Any], title: str, ax: Axes | None = None
) -> Axes:
    """Shade a probability for each pair of texts, and outline each run of equal `groups`."""
    n = len(pairs)
    side = 3.2 + 0.13 * min(n, _MOST_LABELS)
    ax = canvas(ax, width=side + 1.0, height=side)
    # Rounded, because matplotlib's single-precision floats underflow on tiny probabilities.
    image = ax.imshow(pairs.to_numpy().round(6), cmap="Blues", vmin=0, vmax=1)
    ax.figure.colorbar(image, cax=ax.inset_axes((1.03, 0, 0.03, 1)))
    edges = np.r_[0, np.flatnonzero(np.diff(groups)) + 1, n] - 0.5
    for low, high in pairwise(edges):
        x, y = [low, high, high, low, low], [low, low, high, high, low]
        ax.plot(x, y, color=colour(1), linewidth=1.2, clip_on=False)
    ticks = range(0, n, 1 + (n - 1) // _MOST_LABELS)
    names = [plain(pairs.index[i]) for i in ticks]
    ax.set_xticks(ticks, names, rotation=90, fontsize="small")
    ax.set_yticks(ticks, names, fontsize="small")
    ax.set_title(title, fontsize="medium")
    return ax
