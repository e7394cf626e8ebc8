"""The richness of each text's vocabulary."""

from typing import Any

import numpy as np
import pandas as pd
lazy from scipy.sparse import coo_array

from mixalot.common.counts import OTHER, Counts, as_table
from mixalot.core.arrays import Floats, log_domain

_COUNTS_AT_ONCE = 2_000_000


@log_domain
def richness(texts: Counts) -> pd.DataFrame:
    """Measure the vocabulary of each text.

    Parameters
    ----------
    texts : DataFrame, array or sparse matrix
        Counts of all the words, as ``count(texts)`` gives. Most of the measures move with the
        length of a text, so compare units of one size.

    Returns
    -------
    DataFrame
        ``tokens``, ``types``, and the measures whose formulas are in :doc:`/texts`:
        ``type_token_ratio``, ``hapax_ratio``, ``yule_k``, ``simpson_d``, ``herdan_c``,
        ``guiraud_r`` and ``entropy_bits``. One that a text is too short to have is NaN.

    Examples
    --------
    >>> richness([2, 1, 1]).loc[0, ["type_token_ratio", "yule_k", "entropy_bits"]].tolist()
    [0.75, 1250.0, 1.5]
    """
    table = as_table(texts, "texts")
    if OTHER in table.columns:
        raise ValueError(f"Richness needs every word, not {OTHER!r}: use mixalot.count(texts).")
    empty = table.warn_if_empty("its measures are NaN")
    tokens = np.where(empty, np.nan, table.tokens)
    several = np.where(tokens > 1, tokens, np.nan)
    step = 1 + len(tokens) // (1 + table.matrix.size // _COUNTS_AT_ONCE)
    blocks = [slice(start, start + step) for start in range(0, len(tokens), step)]
    sums = [_vocabulary_sums(table.matrix[rows], tokens[rows]) for rows in blocks]
    types, hapaxes, pairs, entropy = map(np.concatenate, zip(*sums, strict=True))
    measures = {
        "tokens": table.tokens,
        "types": types,
        "type_token_ratio": types / tokens,
        "hapax_ratio": hapaxes / np.where(empty, np.nan, types),
        "yule_k": 1e4 * pairs / tokens**2,
        "simpson_d": pairs / (several * (several - 1)),
        "herdan_c": np.log(types) / np.log(several),
        "guiraud_r": types / np.sqrt(tokens),
        "entropy_bits": entropy / tokens,
    }
    return pd.DataFrame(measures, table.rows)


def _vocabulary_sums(counts: Any, tokens: Floats) -> list[Any]:
    """For each row: its types, its hapaxes, its pairs of like tokens, and its entropy in all."""
    cells = coo_array(counts)
    cells.eliminate_zeros()
    row, n = cells.coords[0], cells.data.astype(float)
    terms = None, n == 1, n * (n - 1), n * np.log2(tokens[row] / n)
    return [np.bincount(row, term, len(tokens)) for term in terms]
