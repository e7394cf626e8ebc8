"""Writing a table in the form that `mixalot.datasets.storage` loads."""

import json
from pathlib import Path

import numpy as np
import pandas as pd

from mixalot.common.counts import as_table
from mixalot.core.arrays import Ints
from mixalot.datasets.storage import TABLES, described


def save_table(counts: pd.DataFrame, name: str, folder: Path = TABLES) -> Path:
    """Write `counts`, whose labels are strings or integers. Equal tables give equal bytes."""
    cells = as_table(counts, name).values.ravel()
    filled = np.flatnonzero(cells)
    labels = json.dumps([described(counts.index), described(counts.columns)]).encode()
    path = folder / f"{name}.npz"
    np.savez_compressed(
        path,
        labels=np.frombuffer(labels, dtype=np.uint8),
        gaps=_narrow(np.diff(filled, prepend=0)),
        counts=_narrow(cells[filled]),
    )
    return path


def _narrow(values: Ints) -> Ints:
    return values.astype(np.min_scalar_type(values.max(initial=0)))
