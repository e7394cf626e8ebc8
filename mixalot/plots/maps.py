"""A picture of the gains of rival maps against their nulls."""

import pandas as pd
lazy from matplotlib.axes import Axes

from mixalot.plots.canvas import GREY, canvas, colour, legend, plain


def map_gains(scores: pd.DataFrame, ax: Axes | None = None) -> Axes:
    """Draw each map's gain as a dot, beside the range of gains that its relabelings reach.

    Parameters
    ----------
    scores : DataFrame
        A row per map, as from `score_maps`.
    """
    ax = canvas(ax, width=7.2, height=1.2 + 0.35 * len(scores))
    rows = range(len(scores))
    mean, sd = scores["null_mean"], scores["null_sd"]
    null = ax.errorbar(mean, rows, xerr=2 * sd, fmt="|", color=GREY, elinewidth=3, markersize=10)
    (most,) = ax.plot(scores["null_max"], rows, "x", color=GREY)
    (gain,) = ax.plot(scores["gain"], rows, "o", color=colour(0), zorder=3)
    ax.axvline(0, color=GREY, linestyle="--", linewidth=0.8)
    ax.set_yticks(rows, [plain(name) for name in scores.index])
    ax.set(ylim=(len(scores) - 0.5, -0.5), xlabel="Gain in predicting blocks left out (nats)")
    legend(ax, [gain, null, most], ["the map", "relabelings: mean ± 2 sd", "best relabeling"])
    return ax
