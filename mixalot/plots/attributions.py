"""Pictures of calibrated answers: a hand for each unit, and shares that may be 0 or 1."""

import re
from collections.abc import Hashable, Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from mixalot.core.arrays import Floats, log_domain
from mixalot.plots.canvas import COLOURS, Axes, canvas, colour, label_height, label_units, legend

_HATCHES = ("", "///", "...", "xxx")
_MOST_RULED = 150
_KNOWN_BAND = (1.05, 1.2)


@log_domain
def hand_strip(
    probabilities: pd.DataFrame,
    ax: Axes | None = None,
    *,
    lengths: ArrayLike | None = None,
    known: pd.Series | Sequence[Hashable] | None = None,
) -> Axes:
    """Stack the probability of each hand over each unit.

    Parameters
    ----------
    probabilities : DataFrame
        A row per unit and a column per hand. A row of NaN is left blank.
    lengths : array, optional
        The width of each unit; by default all are alike.
    known : Series or list, optional
        A division to draw above: a name for each unit, by label or in order, and None for a gap.
        A name takes the colour of that hand, or else of an unnamed hand that has most of its text.
    """
    units, values = probabilities.index, probabilities.fillna(0).to_numpy()
    widths = np.ones(len(units)) if lengths is None else np.asarray(lengths, dtype=float)
    if widths.shape != units.shape:
        raise ValueError(f"lengths must have one number for each of the {len(units)} units.")
    codes, authors = pd.factorize(_by_unit([None] * len(units) if known is None else known, units))
    ax = canvas(ax, float(np.clip(2 + len(units) / 6, 7.2, 12)), 2.6 + label_height(units))
    edges, names = np.r_[0, widths.cumsum()], list(probabilities.columns)

    def band(low: Any, high: Any, style: int) -> Any:
        hatch = _HATCHES[(style + style // len(COLOURS)) % len(_HATCHES)]
        look: dict[str, Any] = {"facecolor": colour(style), "edgecolor": "white", "hatch": hatch}
        return ax.stairs(high, edges, baseline=low, fill=True, linewidth=0, **look)

    tops = values.cumsum(axis=1)
    bands = [band(tops[:, i] - values[:, i], tops[:, i], i) for i in range(len(names))]
    members = codes == np.arange(len(authors))[:, None]
    styles = _styles(list(authors), names, members * widths @ values)
    for author, own, style in zip(authors, members, styles, strict=True):
        drawn = band(_KNOWN_BAND[0], np.where(own, *_KNOWN_BAND[::-1]), style)
        if author not in list(probabilities.columns):
            bands.append(drawn)
            names.append(f"known: {author}")
    if len(units) <= _MOST_RULED:
        ax.vlines(edges[1:-1], 0, _KNOWN_BAND[1], color="white", linewidth=0.5)
    ax.set_yticks([0, 0.5, 1, sum(_KNOWN_BAND) / 2], ["0", "0.5", "1", "Known"])
    ax.set(xlim=edges[[0, -1]], ylim=(0, 1 if known is None else _KNOWN_BAND[1]))
    ax.set(xlabel="Unit" if lengths is None else "Unit, drawn to length", ylabel="Probability")
    legend(ax, bands, names)
    label_units(ax, edges[1:] - widths / 2, units)
    return ax


def _by_unit(known: Any, units: pd.Index) -> pd.Series:
    if isinstance(known, dict | pd.Series):
        known = pd.Series(known)
        if known.index.equals(units):
            return pd.Series(known)
        if len(strays := known.index.difference(units)):
            raise ValueError(
                f"known has the label {strays.tolist()[0]!r}, which no unit has. Label it as the "
                f"units are, such as {units.tolist()[0]!r}, or pass a list in their order."
            )
        return pd.Series(known.reindex(units))
    if len(known) != len(units):
        raise ValueError(f"known has {len(known)} names, and needs one for {len(units)} units.")
    return pd.Series(list(known), dtype=object)


def _styles(authors: list[Any], hands: list[Any], overlaps: Floats) -> list[int]:
    """Choose each known author's colour, given how much of their text each hand has."""
    styles = {i: hands.index(author) for i, author in enumerate(authors) if author in hands}
    for i in np.argsort(-overlaps.max(axis=1), kind="stable").tolist():
        hand = int(overlaps[i].argmax())
        free = re.fullmatch(r"other|unknown \d+", str(hands[hand])) and hand not in styles.values()
        fresh = max([len(hands) - 1, *styles.values()]) + 1
        styles.setdefault(i, hand if free and overlaps[i, hand] > overlaps[i].sum() / 2 else fresh)
    return [styles[i] for i in range(len(authors))]


def mark_ends(ax: Axes, none: float, whole: float) -> Axes:
    """Write above a share's density the probabilities that it is exactly 0 and exactly 1."""
    ax.set_title(f"Exactly 0: {none:.0%}", loc="left", fontsize="small")
    ax.set_title(f"Exactly 1: {whole:.0%}", loc="right", fontsize="small")
    return ax
