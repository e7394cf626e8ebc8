"""Pictures of the checks on an answer: by length of text, word list, marker and relabeling."""

from typing import Any

import numpy as np
import pandas as pd
lazy from matplotlib import colormaps, colors, patches

from mixalot.core.arrays import log_domain
from mixalot.plots.canvas import (
    COLOURS,
    GREY,
    Axes,
    canvas,
    colour,
    label_height,
    label_units,
    legend,
    plain,
)

_MOST_WRITTEN = 3  # With more columns than this, a cell has no room for its answer.
_MOST_NAMED = 8


def accuracy_curve(scores: pd.DataFrame, chance: float, ax: Axes | None = None) -> Axes:
    """Draw the ``accuracy`` and the ``stated`` probability in each row, above that of a guess."""
    ax, x = canvas(ax, width=7.2, height=3.2), np.arange(len(scores))
    lines = ax.plot(x, scores["accuracy"], "o-", color=colour(0), clip_on=False)
    lines += ax.plot(x, scores["stated"], "s--", color=colour(1), fillstyle="none", clip_on=False)
    lines.append(ax.axhline(chance, color=GREY, linestyle=":"))
    names = [f"{length}\n{texts:,} texts" for length, texts in scores["texts"].items()]
    ax.set_xticks(x, names, fontsize="small")
    ax.set(xlim=(-0.5, len(x) - 0.5), ylim=(0, 1.03), ylabel="Share given to the true hand")
    legend(ax, lines, ["found", "expected from the\nstated probabilities", "by guessing"])
    return ax


@log_domain
def answer_grid(
    answers: pd.DataFrame,
    sure: pd.DataFrame,
    hands: list[Any],
    noun: str,
    title: str,
    ax: Axes | None = None,
) -> Axes:
    """Colour the `answers`, a row for each of their columns, as deeply as they are `sure`.

    The `hands` take the first colours, as they do in a trace.
    """
    items, sizes = answers.shape
    height = 1.3 + 0.3 * max(sizes, 4) + label_height(answers.index) * (items > 1)
    ax = canvas(ax, float(np.clip(4 + items / 6, 5, 12)), height)
    flat, names = pd.factorize(pd.Series([*hands, *answers.to_numpy().T[::-1].flat], dtype=object))
    codes, depth = flat[len(hands) :].reshape(sizes, items)[::-1], sure.fillna(0).to_numpy().T
    few = len(names) < len(COLOURS)
    palette = colors.to_rgba_array(COLOURS) if few else colormaps["tab20"](np.r_[0:20:2, 1:20:2])
    cells = palette[codes % len(palette)]
    cells[..., 3] = np.where(codes < 0, 0, 0.1 + 0.7 * depth**2)
    ax.imshow(cells, aspect="auto", origin="lower", interpolation="nearest")
    ax.hlines(np.arange(1, sizes) - 0.5, -0.5, items - 0.5, color="white")
    ax.set_yticks(range(sizes), [f"{size:,}" for size in answers.columns])
    ax.set(ylabel="Words", xlabel=f"{noun.capitalize()} (paler is less sure)" * (items > 1))
    ax.set_title(title, fontsize="medium")
    if items <= _MOST_WRITTEN:
        for y, x in np.argwhere(codes >= 0).tolist():
            text = f"{plain(names[int(codes[y, x])])} ({depth[y, x]:.2f})"
            ax.text(x, y, text, ha="center", va="center", fontsize="small")
    else:
        # A dot shows a change to those who cannot tell the colours apart.
        rows, columns = np.nonzero(codes != codes[-1])
        dots = ax.plot(columns, rows, ".", color="black", markersize=3)[: len(rows)]
        used = np.unique(codes[codes >= 0])
        used = used if len(used) <= _MOST_NAMED else used[:0]
        keys = [patches.Patch(color=shade, alpha=0.8) for shade in palette[used % len(palette)]]
        legend(ax, [*keys, *dots], [*names[used], *["unlike the longest list"] * len(dots)])
    label_units(ax, np.arange(items if items > 1 else 0, dtype=float), answers.index)
    return ax


def ratio_intervals(words: pd.DataFrame, xlabel: str, ax: Axes | None = None) -> Axes:
    """Draw each word's ``ratio`` from ``lower`` to ``upper``, and write any ``zeta`` beside it."""
    ax, y = canvas(ax, height=1.2 + 0.2 * len(words)), np.arange(len(words))
    colours = [colour(int(ratio < 1)) for ratio in words["ratio"]]
    ax.hlines(y, words["lower"], words["upper"], color=colours)
    ax.scatter(words["ratio"], y, 16, colours)
    ax.axvline(1, color=GREY, linewidth=0.8)
    ax.set_xscale("log", base=2)
    ax.xaxis.set_major_formatter(lambda x, _: f"{x:g}" if x >= 1 else f"1/{1 / x:g}")
    ax.set_yticks(y, [plain(word) for word in words.index])
    ax.set(ylim=(len(y) - 0.5, -0.5), xlabel=plain(xlabel))
    if words["zeta"].notna().any():
        beside = ax.secondary_yaxis("right")
        beside.set_yticks(y, [f"{zeta:.2f}" for zeta in words["zeta"]])
        beside.set_ylabel("Craig's Zeta")
    return ax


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
