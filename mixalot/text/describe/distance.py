"""How far each text is from every other."""

from typing import Any

import numpy as np
import pandas as pd
lazy from scipy.spatial.distance import cdist

from mixalot.common.arguments import one_of
from mixalot.common.counts import Counts, as_table
from mixalot.core.arrays import Floats, log_domain
from mixalot.core.limits import check_memory
from mixalot.text.describe.scores import listed_words, standard_scores

_CELLS_AT_ONCE, _ROWS_AT_ONCE = 30_000, 1000


@log_domain
def distances(texts: Counts, *, metric: str = "delta") -> pd.DataFrame:
    r"""Measure how far each text is from every other.

    Parameters
    ----------
    texts : DataFrame, array or sparse matrix
        A row per text and a column per word. A column ``"(other)"`` adds to the length of a text,
        and is not itself compared.
    metric : {"delta", "cosine-delta", "cosine"}
        Burrows's Delta, :math:`\frac1k \sum_v |z_{av} - z_{bv}|`, where :math:`z` is a word's rate
        in standard deviations over the texts and :math:`k` counts the words that vary; or one
        minus the cosine of the angle between the rows of :math:`z` (Cosine Delta) or of counts.

    Returns
    -------
    DataFrame
        Text by text. A text with no listed word is named in a warning, and has NaN.

    Examples
    --------
    >>> distances([[3, 4], [4, 3]], metric="cosine").round(2).to_numpy()  # 1 - 24/25
    array([[0.  , 0.04],
           [0.04, 0.  ]])
    """
    one_of(metric, "metric", ("delta", "cosine-delta", "cosine"))
    table = as_table(texts, "texts")
    n = len(table.rows)
    check_memory(n**2, "the distances between the texts", "Use fewer texts, or longer units.")
    listed = listed_words(table)
    full = ~listed.warn_if_empty("its distances are NaN")
    if metric == "delta":
        between = _mean_differences(standard_scores(table, listed, full)[0])
    else:
        rows = (
            listed.matrix[full] if metric == "cosine" else standard_scores(table, listed, full)[0]
        )
        between = _products(rows.astype(float, copy=False))
        # A text at the very mean has no direction, and is at right angles to every other.
        norms = np.sqrt(between.diagonal()).clip(min=1e-6)
        between /= np.outer(norms, norms)
        np.subtract(1, between, out=between).clip(0, out=between)
        np.fill_diagonal(between, 0)
    if not full.all():
        between, known = np.full((n, n), np.nan), between
        between[np.ix_(full, full)] = known
    return pd.DataFrame(between, table.rows, table.rows, copy=False)


def _products(rows: Any) -> Floats:
    """The inner product of each pair of `rows`, in blocks that let an interrupt in."""
    products = np.empty((rows.shape[0], rows.shape[0]))
    for a in range(0, len(products), _ROWS_AT_ONCE):
        first = slice(a, a + _ROWS_AT_ONCE)
        block = rows[first] @ rows[a:].T
        block = block if isinstance(block, np.ndarray) else block.toarray()
        products[first, a:], products[a:, first] = block, block.T
    return products


def _mean_differences(rows: Floats) -> Floats:
    """The mean absolute difference of each pair of `rows`, in blocks that let an interrupt in."""
    between = np.empty((len(rows), len(rows)))
    step = 1 + min(_CELLS_AT_ONCE // rows.shape[1], len(rows) // 16)
    for a in range(0, len(rows), step):
        for b in range(a, len(rows), _ROWS_AT_ONCE):
            first, second = slice(a, a + step), slice(b, b + _ROWS_AT_ONCE)
            block = cdist(rows[second], rows[first], "cityblock") / rows.shape[1]
            between[second, first], between[first, second] = block, block.T
    return between
