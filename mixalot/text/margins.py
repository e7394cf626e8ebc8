"""The numbers in a spreadsheet that are no counts of a word: totals, means, lengths and years.

Most of their names are also words, so the numbers must bear the name out. Each function marks what
is to be kept, and takes blanks as NaN.
"""

import re
from collections.abc import Sequence
from itertools import compress
from typing import Any

import numpy as np

from mixalot.common.cautions import warn
from mixalot.common.counts import quoted
from mixalot.core.arrays import Bools, Floats

_TOTAL = r"(grand |row |column )?total[es]?( words| tokens)?:?"
_SUM = r"sum|summe|somme|gesamt"
_SUBTOTAL = r"(.* |sub-?)?(total[es]?|ergebnis|sum|summe|somme):?"
_MEAN = r"mean|average|mittelwert|moyenne"
_YEAR = r".*(year|date|published|jahr|datum|année|anno|año).*"
_LENGTH = (
    r"(.*[ _.]|n|num|text|total)?(word|token|length|size|wörter|länge|mots|longueur|palabras).*"
    r"|len|(?-i:N)"
)
_SHORTEST = 100  # Below this, "words" may well outnumber the other words of a short list.


def text_rows(values: Floats, labels: Sequence[Sequence[Any]]) -> Bools:
    """Keep the rows that neither total nor average the rows above them."""
    keep, start = np.full(len(values), True), 0
    for row, names in enumerate(labels):
        if row > start and (_named(names, _SUBTOTAL) or not any(map(str, names))):
            keep[row] = not _near(values[row], np.nansum(values[start:row], axis=0))
            start = start if keep[row] else row + 1
        elif row > 1 and _named(names, _MEAN):
            above = values[:row][keep[:row]]
            keep[row] = not _near(values[row], np.nansum(above, axis=0) / len(above))
    keep[keep] = _without_total(values[keep], list(compress(labels, keep)))
    return keep


def word_columns(values: Floats, words: Sequence[Any]) -> Bools:
    """Keep the columns that are not totals, years or the lengths of the texts."""
    years, lengths = (np.array([_named([w], name) for w in words]) for name in (_YEAR, _LENGTH))
    years &= ~((values < 1000) | (values > 2100)).any(axis=0) & (values > 0).any(axis=0)
    totals = np.array([_named([word], _TOTAL) for word in words])
    rest = np.nansum(values[:, ~(years | lengths | totals)], axis=1, keepdims=True)
    lengths &= ~(values < rest).any(axis=0) & (values >= _SHORTEST).any(axis=0) & rest.any()
    keep: Bools = ~(years | lengths)
    if not keep.all():
        names = quoted(compress(words, ~keep))
        warn(f"Taken for years or lengths of texts, and left out: {names}.")
    keep[keep] = _without_total(values.T[keep], [[word] for word in compress(words, keep)])
    return keep


def _without_total(values: Floats, labels: Sequence[Sequence[Any]]) -> Bools:
    """Keep all the rows but a first or last one that totals the rest."""
    keep = np.full(len(values), True)
    for row in (-1, 0) if len(values) > 1 else ():
        names = labels[row]
        given = ~np.isnan(values[row])
        excess = (2 * values[row] - np.nansum(values, axis=0))[given]
        adds_up = len(values) > 2 and not excess.any()
        named = _named(names, _TOTAL) or (adds_up and _named(names, _SUM))
        # Under any other name, a sum is taken for a total only if chance cannot explain it.
        unmistakable = adds_up and np.log1p(np.abs(values[row, given])).sum() > 20
        if (excess >= 0).all() if named else unmistakable:
            if excess.any() or not named:
                warn(f"{quoted(names)} is taken for a total, and left out.")
            keep[row] = False
            break
    return keep


def _named(names: Sequence[Any], pattern: str) -> bool:
    return any(re.fullmatch(pattern, str(name).strip(), re.IGNORECASE) for name in names)


def _near(found: Floats, expected: Floats) -> bool:
    return not (np.abs(found - expected) > 0.5).any()
