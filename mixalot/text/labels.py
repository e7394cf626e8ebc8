"""Row labels: their natural order, and indexes that take ``.loc`` without a warning."""

import re
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from mixalot.common.counts import Labels
from mixalot.core.arrays import Ints


def natural_key(label: Any) -> tuple[list[Any], str]:
    """Sort as people do: case apart, and "part 2" before "part 10"."""
    pieces = re.split(r"(\d+)", str(label).casefold())
    return [int(piece) if i % 2 else piece for i, piece in enumerate(pieces)], str(label)


def row_index(levels: Sequence[Any], names: Sequence[Any]) -> Labels:
    """Make an index from the labels of each level, leaving the rows in their order.

    Pandas warns at ``.loc`` unless the codes of a MultiIndex ascend, so each level is numbered in
    plain order, in natural order or in order of appearance, whichever first makes them ascend.
    """
    if len(levels) == 1:
        index: Labels = pd.Index(levels[0], name=names[0], tupleize_cols=False)
        return index
    all_labels, all_codes = [], []
    tied = np.full(max(len(levels[0]) - 1, 0), True)  # Neighbours alike in the levels so far.
    for level in levels:
        codes, labels = pd.Index(level).factorize(use_na_sentinel=False)
        for key in (natural_key,) if labels.dtype.kind in "iu" else (str, natural_key):
            order = _order([key(label) for label in labels])
            if (np.diff(renumbered := np.argsort(order)[codes])[tied] >= 0).all():
                codes, labels = renumbered, labels[order]
                break
        tied &= np.diff(codes) == 0
        all_labels.append(labels)
        all_codes.append(codes)
    return pd.MultiIndex(all_labels, all_codes, names=list(names))


def _order(keys: list[Any]) -> Ints:
    return np.array(sorted(range(len(keys)), key=lambda i: keys[i]), dtype=np.int64)
