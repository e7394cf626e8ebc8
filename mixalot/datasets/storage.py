"""The shipped count tables on disk.

A table is a NumPy ``.npz`` archive of three plain arrays: its labels as JSON, its non-zero counts
in row order, and the gaps between the cells that hold them. Gaps are small, so they compress well.
"""

import json
from collections.abc import Collection
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from mixalot.common.counts import Labels, as_table
from mixalot.core.arrays import Ints

TABLES = Path(__file__).parent / "tables"


def load_table(
    name: str, only: Collection[Any] | None = None, folder: Path = TABLES
) -> pd.DataFrame:
    """Make a fresh frame of a table, or of `only` these values of its first index level."""
    rows, words, row, column, counts = _read(folder / f"{name}.npz")
    keep = np.full(len(rows), True) if only is None else rows.isin(only, level=0)
    values = np.zeros((keep.sum(), len(words)), dtype=np.int64)
    kept = keep[row]
    values[(keep.cumsum() - 1)[row[kept]], column[kept]] = counts[kept]
    return pd.DataFrame(values, rows[keep].copy(deep=True), words.copy(deep=True), copy=False)


def save_table(counts: pd.DataFrame, name: str, folder: Path = TABLES) -> Path:
    """Write `counts`, whose labels are strings or integers. Equal tables give equal bytes."""
    cells = as_table(counts, name).values.ravel()
    filled = np.flatnonzero(cells)
    labels = json.dumps([_described(counts.index), _described(counts.columns)]).encode()
    path = folder / f"{name}.npz"
    np.savez_compressed(
        path,
        labels=np.frombuffer(labels, dtype=np.uint8),
        gaps=_narrow(np.diff(filled, prepend=0)),
        counts=_narrow(cells[filled]),
    )
    return path


def selectable(counts: pd.DataFrame) -> pd.DataFrame:
    """The same table, with an index that takes ``.loc`` as that of a loaded table does."""
    return counts.set_axis(_restore(_described(counts.index)))


@cache
def _read(path: Path) -> tuple[Labels, Labels, Ints, Ints, Ints]:
    """The labels of a table, then the row, column and count of each non-zero cell."""
    with np.load(path) as arrays:
        rows, words = map(_restore, json.loads(arrays["labels"].tobytes()))
        row, column = np.divmod(arrays["gaps"].cumsum(dtype=np.int64), len(words))
        return rows, words, row, column, arrays["counts"]


def _described(index: Labels) -> list[tuple[Any, list[Any], list[int]]]:
    """The name, distinct labels and codes of each level.

    Pandas warns at ``.loc`` unless the codes ascend. Where rows are not in alphabetical order, as
    the books of the Bible are not, names are therefore numbered in the order in which they come.
    """
    levels = []
    for position, name in enumerate(index.names):
        level = index.get_level_values(position)
        sort = index.is_monotonic_increasing or level.dtype.kind in "iu"
        codes, labels = level.factorize(sort=sort, use_na_sentinel=False)
        levels.append((name, labels.tolist(), codes.tolist()))
    return levels


def _restore(description: list[Any]) -> Labels:
    names, levels, codes = zip(*description, strict=True)
    index = pd.MultiIndex(levels, codes, names=names)
    return index if index.nlevels > 1 else index.get_level_values(0)


def _narrow(values: Ints) -> Ints:
    return values.astype(np.min_scalar_type(values.max(initial=0)))
