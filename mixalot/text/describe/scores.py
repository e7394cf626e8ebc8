"""Word rates in standard deviations over the texts, on which Delta and the map rest."""

import numpy as np

from mixalot.common.cautions import warn
from mixalot.common.counts import OTHER, Table, quoted
from mixalot.core.arrays import Bools, Floats

# A row is a scrap if it has fewer tokens than this, and under a tenth of the usual row's.
_SCRAP_TOKENS = 100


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
