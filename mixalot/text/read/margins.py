"""The numbers in a spreadsheet that are no counts of a word: totals, lengths, dates and ids.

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

# Headings under which numbers may be labels, not counts.
LABEL = (
    r"author|work|unit|text|title|file|document|doc|paper|essay|book|chapter|verse|play|act|scene"
    r"|letter|section|sample|block|volume|pages?|year|date|id|index|number|no\.|nr\.?|#"
    r"|.*[_ ](id|no\.?|number)|unnamed: \d+"
)
_TOTAL = r"(grand |row |column )?total[es]?( words| tokens)?:?"
_SUM = r"sum|summe|somme|gesamt|[Σ∑]|all .*|(.* )?corpus|freq(uency)?"
_RANK = r"rank|rang|#|"
_SUBTOTAL = r"(.* |sub-?)?(total[es]?|ergebnis|sum|summe|somme):?"
_MEAN = r"mean|average|mittelwert|moyenne"
_YEAR = r".*(year|date|published|jahr|datum|année|anno|año).*"
_LENGTH = (
    r"(.*[ _.]|n|num|text|total)?(word|token|length|size|wörter|länge|mots|longueur|palabras).*"
    r"|len|(?-i:N)"
)
_SHORTEST = 100  # Below this, "words" may well outnumber the other words of a short list.


def text_rows(values: Floats, labels: Sequence[Sequence[Any]]) -> Bools:
    """Keep the rows that neither total nor average the rows above them, nor rank the words."""
    keep, start = np.full(len(values), True), 0
    for row, names in enumerate(labels):
        if row > start and (_named(names, _SUBTOTAL) or not any(map(str, names))):
            keep[row] = not _near(values[row], np.nansum(values[start:row], axis=0))
            start = start if keep[row] else row + 1
        elif row > 1 and _named(names, _MEAN):
            above = values[:row][keep[:row]]
            keep[row] = not _near(values[row], np.nansum(above, axis=0) / len(above))
    for row in np.flatnonzero((values == np.arange(1, values.shape[1] + 1)).all(axis=1)).tolist():
        keep[row] &= not (labels[row] and all(_named([name], _RANK) for name in labels[row]))
    keep[keep] = _without_total(values[keep], list(compress(labels, keep)), _TOTAL)
    return keep


def word_columns(values: Floats, words: Sequence[Any]) -> Bools:
    """Keep the columns that are not totals, nor the dates, lengths or numbers of the texts."""
    dated, sized, labelled = (
        np.array([_named([word], name) for word in words])
        for name in (_YEAR, f"{_LENGTH}|{_TOTAL}", LABEL)
    )
    keep = _without_total(values.T, [[word] for word in words], None)
    notes = (dated & are_dates(values)) | _set_apart(words, dated | sized | labelled)
    notes[-1] |= words[-1] == "id" and len(np.unique(values[:, -1])) == len(values) > 1
    rest = np.nansum(values[:, keep & ~(notes | sized)], axis=1, keepdims=True)
    notes |= sized & ~(values < rest).any(axis=0) & (values >= _SHORTEST).any(axis=0) & rest.any()
    for edge in (0, -1):
        notes[edge] |= _unmoved_by_length(values[:, edge], rest[:, 0])
    if (notes := notes & keep).any():
        warn(f"Taken for notes on the texts, and left out: {quoted(compress(words, notes))}.")
    keep &= ~notes
    if notes.any():  # The total may be that of the words alone.
        keep[keep] = _without_total(values.T[keep], [[w] for w in compress(words, keep)], None)
    return keep


def are_dates(values: Floats) -> Bools:
    """Which columns hold nothing but years, or days written as 17871027."""
    years = np.where(values > 1e7, values / 1e4, values)
    return np.asarray(~((years < 1000) | (years > 2100)).any(axis=0) & (years > 0).any(axis=0))


def _set_apart(words: Sequence[Any], suspects: Bools) -> Bools:
    """Which `suspects` have a capital or a sign, as ``ID`` and ``doc_id`` do, where no word has."""
    apart = np.full(len(words), False)
    for marked in (
        np.array([str(word) not in (str(word).lower(), "I") for word in words]),
        np.array([not set(str(word)).isdisjoint("_.:#") for word in words]),
    ):
        apart |= marked & (not suspects.all() and suspects[marked].all())
    return apart


def _unmoved_by_length(column: Floats, totals: Floats) -> bool:
    """Whether a column stays among the years of print while the texts differ in length."""
    rest = totals - column
    if len(rest) < 3 or not ((column >= 1450) & (column <= 2100) & (rest >= _SHORTEST)).all():
        return False
    return bool(rest.max() / rest.min() > 1.5 * column.max() / column.min())


def _without_total(values: Floats, labels: Sequence[Sequence[Any]], sure: str | None) -> Bools:
    """Keep all the rows but a first or last one that totals the rest.

    One with a name that matches `sure` may also exceed their sum.
    """
    keep = np.full(len(values), True)
    for row in (-1, 0) if len(values) > 1 else ():
        names = labels[row]
        given = ~np.isnan(values[row])
        excess = (2 * values[row] - np.nansum(values, axis=0))[given]
        adds_up = len(values) > 2 and not excess.any()
        named = (sure and _named(names, sure)) or (adds_up and _named(names, f"{_TOTAL}|{_SUM}"))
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
