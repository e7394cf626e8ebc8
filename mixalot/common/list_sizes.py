"""One call's tables of counts, cut down to several sizes of word list."""

from collections.abc import Iterable, Sequence

import numpy as np
import pandas as pd

from mixalot.common.arguments import whole_number
from mixalot.common.counts import OTHER, Table
from mixalot.common.places import Place, Places
from mixalot.core.arrays import Ints

_USUAL_SIZES = (50, 100, 200, 300, 500, 1000, 2000)


def word_lists(
    tables: Sequence[Table], sizes: Iterable[int] | None, usable: Ints | None = None
) -> dict[int, Ints]:
    """For each size, rising, find the commonest of the `usable` columns of aligned `tables`."""
    totals = np.sum([table.totals for table in tables], axis=0)
    usable = np.flatnonzero(totals) if usable is None else usable
    usable = usable[[tables[0].columns[i] != OTHER for i in usable]]
    ranked = usable[np.argsort(-totals[usable], kind="stable")]
    if sizes is None:
        shorter = [size for size in _USUAL_SIZES if size < len(ranked)]
        sizes = [*(shorter or [max(len(ranked) // 2, 2)]), len(ranked)]
    given = list(sizes) if np.iterable(sizes) else [sizes]
    chosen = sorted({whole_number(size, "sizes", least=2) for size in given})
    if len(chosen) < 2 or chosen[-1] > len(ranked):
        raise ValueError(
            f"Two or more sizes of word list are needed, none above the {len(ranked):,} words that "
            f"can be used; got {chosen}. Pass other sizes=, or count more words."
        )
    return {size: np.sort(ranked[:size]) for size in chosen}


def shortened(table: Table, columns: Ints) -> pd.DataFrame:
    """Keep the `columns`. If the table counts the unlisted words, the dropped ones join them."""
    kept = table.take_words(columns)
    frame = pd.DataFrame(kept.values, kept.rows, kept.columns)
    if OTHER in table.columns:
        frame[OTHER] = table.tokens - kept.tokens
    if table.places is not None:
        Places.attach(frame, list(map(Place._make, table.places.to_numpy())))
    return frame
