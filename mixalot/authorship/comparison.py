"""Whether two texts have one author, for every pair of many."""

from collections.abc import Hashable

import numpy as np
import pandas as pd

from mixalot.common.counts import Counts, as_table, in_one_order
from mixalot.common.repeats import contained
from mixalot.common.results import LN10
from mixalot.core.arrays import Ints, log_domain
from mixalot.core.limits import check_memory
from mixalot.core.style.learning import kinship_of
from mixalot.models.populations import Meeting, PopulationLike


@log_domain
def compare(
    texts: Counts, others: Counts | None = None, *, population: PopulationLike = None
) -> pd.DataFrame:
    """Weigh the evidence that each pair of texts has one author.

    Parameters
    ----------
    texts : DataFrame, Series or array
        A row of counts for each text.
    others : DataFrame, Series or array, optional
        The texts to compare them with; by default each other.
    population : Population or str, optional
        What is known of authors in general: your own, the name of a shipped one, or by default
        the generic one, which needs a dozen texts or more in the call to say much.

    Returns
    -------
    DataFrame
        Texts by others: the log10 Bayes factor for one author against two. At 2, the pair is 100
        times likelier if one person wrote both; at -2, if two did. All the texts of a call show
        what they have in common, such as a genre or an edition, so each factor depends a little
        on the rest. A text with itself, or with a copy, has infinity.
        A text with no listed word is named in a warning, and has NaN.

    Examples
    --------
    >>> texts = [[62, 20, 18, 40], [58, 21, 21, 42], [21, 59, 40, 20], [19, 62, 41, 18]]
    >>> found = compare(texts)
    >>> bool(found.loc[0, 1] > 0 > found.loc[0, 2])
    True
    """
    tables = [as_table(texts, "texts")]
    if others is not None:
        tables = in_one_order(*tables, as_table(others, "others"))
    for table in tables:
        table.refuse_if_empty("there is nothing to compare")
    size = sum(len(table.rows) for table in tables)
    check_memory(
        2 * size**2, "the pairs of texts", "Add up each work's units, or compare in batches."
    )
    meeting = Meeting.of(population, tables[0], np.sum([t.totals for t in tables], 0))
    tables = [meeting.take(table) for table in tables]
    kept = [~table.warn_if_empty("its factors are left as NaN") for table in tables]
    # A text that stands on both sides is one text, and is scored once.
    rows = np.vstack([table.values[mask] for table, mask in zip(tables, kept, strict=True)])
    labels = [label for table, mask in zip(tables, kept, strict=True) for label in table.rows[mask]]
    codes = _numbered(rows, labels)
    kinship = kinship_of(meeting.prior, rows[np.unique(codes, return_index=True)[1]])
    found = np.full((len(kept[0]), len(kept[-1])), np.nan)
    pairs = codes[: kept[0].sum()], codes[-kept[-1].sum() :]
    found[np.ix_(kept[0], kept[-1])] = np.where(
        np.equal.outer(*pairs), np.inf, kinship.pair_factors(*pairs) / LN10
    )
    return pd.DataFrame(found, tables[0].rows, tables[-1].rows)


def _numbered(rows: Ints, labels: list[Hashable]) -> Ints:
    """Number the texts. Under two labels, equal counts are one text only if chance is ruled out."""
    keys = np.array([row.tobytes() for row in rows], dtype=object)
    for i in np.flatnonzero(pd.Index(keys).duplicated(keep=False)):
        if not contained([rows[[i]]], [rows[[i]]]).item():
            keys[i] += repr(labels[i]).encode()
    return pd.factorize(keys)[0].astype(np.int64)
