"""How far each text is from every other, and the standard scores on which Delta rests."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
lazy from scipy.spatial.distance import cdist

from mixalot.common.arguments import one_of
from mixalot.common.cautions import warn
from mixalot.common.counts import OTHER, Counts, Table, as_table, quoted
from mixalot.core.arrays import Bools, Floats, log_domain
from mixalot.core.limits import check_memory

_CELLS_AT_ONCE, _ROWS_AT_ONCE = 30_000, 1000
# A row is a scrap if it has fewer tokens than this, and under a tenth of the usual row's.
_SCRAP_TOKENS = 100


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
    rows = listed.matrix[full] if metric == "cosine" else standard_scores(table, listed, full)[0]
    if metric == "delta":
        step = 1 + min(_CELLS_AT_ONCE // rows.shape[1], rows.shape[0] // 16)
        between = _pairwise(lambda a, b: cdist(a, b, "cityblock") / a.shape[1], rows, step)
    else:
        between = _pairwise(_products, rows.astype(float, copy=False), _ROWS_AT_ONCE)
        # A text at the very mean has no direction, and is at right angles to every other.
        norms = np.sqrt(between.diagonal()).clip(min=1e-6)
        between /= np.outer(norms, norms)
        np.subtract(1, between, out=between).clip(0, out=between)
        np.fill_diagonal(between, 0)
    if not full.all():
        between, known = np.full((n, n), np.nan), between
        between[np.ix_(full, full)] = known
    return pd.DataFrame(between, table.rows, table.rows, copy=False)


def listed_words(table: Table) -> Table:
    """Drop the column of the unlisted words."""
    return table.take_words(np.flatnonzero([word != OTHER for word in table.columns]))


def standard_scores(table: Table, listed: Table, full: Bools) -> tuple[Floats, Bools]:
    """The z-scores of the `full` rows' rates for the words that vary, and which words those are."""
    tokens = table.tokens[full]
    rates = listed.values[full] / tokens[:, None]
    varying: Bools = (rates != rates[:1]).any(axis=0)
    if not varying.any():
        raise ValueError("No two texts differ in their word rates. Pass a row per text.")
    if (scraps := tokens < min(_SCRAP_TOKENS, np.median(tokens) / 10)).any():
        warn(
            f"The rates of {quoted(table.rows[full][scraps])} rest on so few tokens that they "
            "distort the scale for all. Drop those rows, or count with remainder='join'."
        )
    rates = rates[:, varying]
    rates -= rates.mean(axis=0)
    rates /= rates.std(axis=0, ddof=1)
    return np.ascontiguousarray(rates), varying


def _products(first: Any, second: Any) -> Any:
    products = first @ second.T
    return products if isinstance(products, np.ndarray) else products.toarray()


def _pairwise(measure: Callable[[Any, Any], Floats], rows: Any, step: int) -> Floats:
    """A symmetric `measure` of each pair of `rows`, in blocks that let an interrupt in."""
    between = np.empty((n := rows.shape[0], n))
    for a in range(0, n, step):
        for b in range(a, n, _ROWS_AT_ONCE):
            first, second = slice(a, a + step), slice(b, b + _ROWS_AT_ONCE)
            block = measure(rows[second], rows[first])
            between[second, first], between[first, second] = block, block.T
    return between
