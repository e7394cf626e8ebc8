"""Where each row of a table of counts lies in its text, carried in the table's ``attrs``."""

from typing import Any, Self

import numpy as np
import pandas as pd

_WITNESSES, _FEWEST_WITNESSES = 64, 4


class Places(str):
    """The places of the rows of one table, which can tell those rows from any others.

    Pandas hands ``attrs`` on to sums and relabelled copies too, so a row is known by its counts of
    the commonest words as well as by its label. This is a string because pandas and Arrow save
    ``attrs`` as JSON.
    """

    _frame: pd.DataFrame
    _witnesses: pd.DataFrame

    @classmethod
    def attach(cls, counts: pd.DataFrame, frame: pd.DataFrame) -> None:
        """Record `frame`, which has a row for each row of `counts`."""
        places = counts.attrs["places"] = cls("where mixalot.count found each row")
        commonest = np.argsort(-counts.to_numpy().sum(axis=0), kind="stable")[:_WITNESSES]
        places._frame, places._witnesses = frame, counts.take(commonest, axis=1).astype(np.int32)
        places._witnesses.attrs = {}

    def __deepcopy__(self, memo: object) -> Self:
        return self  # Pandas copies attrs at every step.

    def of(self, counts: pd.DataFrame) -> pd.DataFrame | None:
        """Give the place of each row of `counts`, or None unless all are rows that were counted."""
        shared = self._witnesses.columns.intersection(counts.columns)
        if len(shared) < min(_FEWEST_WITNESSES, self._witnesses.shape[1]):
            return None
        # Selecting with .loc drops the first levels of the labels.
        depth = min(len(_parts(table.index[0])) for table in (counts, self._witnesses))

        def keys(table: pd.DataFrame) -> list[tuple[Any, ...]]:
            cells = table.iloc[:, table.columns.get_indexer(shared)].to_numpy(np.int64)
            rows = zip(table.index, cells, strict=True)
            return [(_parts(label)[-depth:], row.tobytes()) for label, row in rows]

        positions: dict[tuple[Any, ...], int | None] = {}
        for position, key in enumerate(keys(self._witnesses)):
            positions[key] = None if key in positions else position
        found = [positions.get(key) for key in keys(counts)]
        return None if None in found else self._frame.iloc[np.array(found)].set_axis(counts.index)


def _parts(label: Any) -> tuple[Any, ...]:
    return label if isinstance(label, tuple) else (label,)
