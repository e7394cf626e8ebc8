"""Burrows's Delta, as the baseline for attribution."""

import numpy as np


def delta(texts, references):
    """The mean absolute gap in z-scores from each text to each hand's mean, text by hand.

    `references` holds each hand's rows. The z-scores use the spread of all those rows.
    """
    rates = [rows / rows.sum(axis=1, keepdims=True) for rows in references]
    spread = np.vstack(rates).std(axis=0, ddof=1)
    varies = spread > 0
    own = (texts / texts.sum(axis=1, keepdims=True))[:, None]
    gaps = own - np.array([rows.mean(axis=0) for rows in rates])
    return np.abs(gaps[:, :, varies] / spread[varies]).mean(axis=2)


def rolling_delta(units, references, window):
    """Give each unit the hand nearest, by Delta, to the `window` units centred on it."""
    reach = window // 2
    windows = [units[max(i - reach, 0) : i + reach + 1].sum(axis=0) for i in range(len(units))]
    return delta(np.array(windows), references).argmin(axis=1)
