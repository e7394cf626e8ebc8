"""The labels of rows and words: their spelling and order, and indexes that take ``.loc``."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from mixalot.common.counts import Labels


def tidy_labels(cells: Iterable[Any]) -> list[Any]:
    """Give integers if all the labels are such, and otherwise strings, composed and trimmed."""
    trimmed = [unicodedata.normalize("NFC", str(cell)).strip() for cell in cells]
    if all(re.fullmatch(r"0|[1-9][0-9]{0,17}", label) for label in trimmed):
        return [int(label) for label in trimmed]
    return trimmed


def tidy_words(cells: Iterable[Any]) -> list[Any]:
    """As `tidy_labels`, but runs of characters keep their spaces, and stylo's spelling is undone.

    >>> tidy_words(["don^t", "to^day"]), tidy_words(["o f  ", "  t h"])
    (["don't", 'to-day'], ['of ', ' th'])
    """
    words = [unicodedata.normalize("NFC", str(cell)) for cell in cells]
    width = max(map(len, words), default=0)
    if width > 2 and all(re.fullmatch(r".(?: .)* ?", word) for word in words):
        return [word.ljust(width)[::2] for word in words]  # Last spaces may have been trimmed.
    lengths = {sum(unicodedata.category(c)[0] != "M" for c in word) for word in words}
    padded = {word != word.strip() for word in words}
    return words if len(lengths) == 1 and len(padded) == 2 else tidy_labels(map(from_stylo, words))


def from_stylo(word: str) -> str:
    """Put back the apostrophe of a contraction, or the hyphen, for which stylo writes ``^``."""
    if "^" not in word:
        return word
    word = re.sub(r"(?<=\w)\^(?=(?:[tsdm]|ll|ve|re|em|im)\b)", "'", word)
    return re.sub(r"(?<=\w)\^(?=\w)", "-", word)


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
            keys: list[Any] = [key(label) for label in labels]
            order = np.array(sorted(range(len(keys)), key=keys.__getitem__), dtype=np.int64)
            if (np.diff(renumbered := np.argsort(order)[codes])[tied] >= 0).all():
                codes, labels = renumbered, labels[order]
                break
        tied &= np.diff(codes) == 0
        all_labels.append(labels)
        all_codes.append(codes)
    return pd.MultiIndex(all_labels, all_codes, names=list(names))
