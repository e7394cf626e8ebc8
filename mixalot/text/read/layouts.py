"""Where the header and the labels of a spreadsheet of counts are."""

import re
import statistics
import unicodedata
from collections.abc import Iterable
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mixalot.common.cautions import warn
from mixalot.common.counts import PARTS, quoted
from mixalot.core.arrays import Floats
from mixalot.text.read.margins import LABEL, are_dates
from mixalot.text.read.sheets import Cell, is_blank, is_number, number

_LEVELS = ("author", "work", "unit")
_LABEL_NAME = re.compile(LABEL, re.IGNORECASE)
_FIRST_YEAR = 30  # Anything less under "year" is a count of that word.


def table_of(rows: list[list[Cell]], blank_is_zero: bool) -> tuple[NDArray[Any], list[int], bool]:
    """Cut away titles, notes, and blank rows and columns.

    Returns the cells from the header down, the row number of each, and whether the header was one
    field short, as R writes it.
    """
    filled = {n: [i for i, c in enumerate(row) if not is_blank(c)] for n, row in enumerate(rows, 1)}
    full = [n for n, places in filled.items() if len(places) > 1]
    if not full:
        raise ValueError("It holds no table. Give it a header of words, then a row for each text.")
    width = statistics.median_high(filled[n][-1] + 1 for n in full)
    top = next(n for n, places in filled.items() if places and places[-1] + 1 >= width)
    above = [n for n in range(1, top) if filled[n]]
    short = (
        bool(above)
        and len(filled[above[-1]]) == len(rows[above[-1] - 1]) == width - 1
        and is_number(rows[top - 1][width - 1])
        and not _LABEL_NAME.fullmatch(str(rows[above[-1] - 1][0]))
    )
    if short:
        top = above.pop()
    # Texts in columns have a row for each level, which merged cells can cut short.
    while above and rows[above[-1] - 1][0] in _LEVELS and len(filled[above[-1]]) > 1:
        top = above.pop()
    header = ["", *rows[top - 1]] if short else rows[top - 1]

    below = [n for n in range(top + 1, len(rows) + 1) if filled[n] and rows[n - 1] != header]
    lone = {n: rows[n - 1][filled[n][0]] for n in below if len(filled[n]) == 1}
    notes = {n: cell for n, cell in lone.items() if not (is_number(cell) or blank_is_zero)}
    if named := [cell for cell in notes.values() if cell != "word"]:  # pandas writes that one.
        warn(f"Rows with no counts are left out: {quoted(named)}.")
    kept = [top, *(n for n in below if n not in notes)]
    if len(kept) == 1:
        raise ValueError(
            "It has one row only. Give it a header of words, then a row for each text."
        )
    used = {i for n in kept[1:] for i in filled[n]} | {i + short for i in filled[top]}
    cells = np.full((len(kept), max(used) + 1), "", dtype=object)
    for line, row in zip(cells, [header, *(rows[n - 1] for n in kept[1:])], strict=True):
        line[: len(row)] = row[: len(line)]
    return cells[:, sorted(used)], kept, short


def sorted_columns(cells: NDArray[Any]) -> tuple[list[int], list[int]]:
    """Find the columns that label the texts, and those that hold counts. Others are remarks."""
    names = [str(name).strip() for name in cells[0]]
    named = [_LABEL_NAME.fullmatch(name) and names.index(name) == i for i, name in enumerate(names)]
    textual = [_is_text(column) for column in cells[1:].T]
    if all(map(is_number, names[len(names) // 2 :])) and names[0] and not any(named):
        raise ValueError(
            "Its words are numbers, as if it had no header. Add one, or if they are the words, "
            "say how many columns name the texts with labels=."
        )
    first_is_label = named[0] or textual[1] or not (names[0] and all(map(is_number, cells[1:, 0])))
    depth = int(first_is_label)
    while 0 < depth < len(names) - 1 and (textual[depth] or named[depth]):
        depth += 1
    reach = depth
    while depth > 1 and _dates_or_counts(names[depth - 1], cells[1:, depth - 1]):
        depth -= 1
    last = names[depth - 1].lower()
    expected = last in PARTS or (last == "work" and names[depth - 2].lower() == "author")
    if depth > 1 and all(map(is_number, cells[1:, depth - 1])) and not expected:
        raise _label_or_word(names, depth)
    if 0 < reach == depth < len(names) - 2 and _looks_like_labels(cells[1:, depth], names, depth):
        raise _label_or_word(names, depth + 1)
    late = [i for i in range(depth, len(names)) if textual[i]]
    labels = [*range(depth), *(i for i in late if _LABEL_NAME.fullmatch(names[i]))]
    if not labels:
        raise _label_or_word(names, 1)
    if remarks := [names[i] for i in late if i not in labels]:
        warn(f"Columns with no counts are left out: {quoted(remarks)}.")
    if len(labels) > depth:
        labels.sort(key=lambda i: names[i].lower() != "author")
    if depth > 1 and _spare_row_numbers(cells[:, :depth]):
        labels.remove(0)
    return labels, [i for i in range(depth, len(names)) if not textual[i]]


def _looks_like_labels(column: NDArray[Any], names: list[str], depth: int) -> bool:
    """Whether the first column of numbers counts the rows, or is headed as the labels are."""
    rising = names[depth].lower() == "no" and all(a < b for a, b in pairwise(_values(column)))
    numbered = len(column) >= 5 and (rising or _numbered(column))
    capitals = [name[:1].isupper() and name != "I" for name in names[depth - 1 :]]
    return numbered or (all(capitals[:2]) and not any(capitals[2:]))


def _numbered(column: NDArray[Any]) -> bool:
    return tidy_labels(column) in ([*range(len(column))], [*range(1, len(column) + 1)])


def _spare_row_numbers(labels: NDArray[Any]) -> bool:
    """Whether the first column only numbers rows that the others name, as R and pandas write it.

    Under a heading it stays, unless it would part the rows of one ``work``.
    """
    first, *others = map(level_name, labels[0])
    spare = first not in _LEVELS and any(others) and (first is None or "work" in others)
    distinct = len(set(map(tuple, labels[1:, 1:]))) == len(labels) - 1
    return spare and distinct and _numbered(labels[1:, 0])


def _dates_or_counts(name: str, column: NDArray[Any]) -> bool:
    """Whether the numbers under "year" or "date" show what they are, and so need no option."""
    if name.lower() not in ("year", "date") or not all(map(is_number, column)):
        return False
    values = _values(column)
    return bool(are_dates(values) or (name.islower() and 0 <= values.min() < _FIRST_YEAR))


def _values(column: NDArray[Any]) -> Floats:
    return np.array([float(number(cell, ".") or 0) for cell in column])


def _label_or_word(names: list[str], depth: int) -> ValueError:
    return ValueError(
        f"The numbers under {names[depth - 1]!r} could be labels or counts. Pass labels={depth} "
        f"if they are labels, or labels={depth - 1} if they are counts."
    )


def _is_text(column: NDArray[Any]) -> bool:
    return not (any(map(is_number, column)) or all(map(is_blank, column)))


def level_name(cell: Cell) -> str | None:
    """Name an index level. ``Work`` must become ``work`` for its rows to be left out together."""
    name = str(cell).strip()
    return name.lower() if name.lower() in _LEVELS else name or None


def tidy_labels(cells: Iterable[Cell]) -> list[Any]:
    """Give integers if all the labels are such, and otherwise strings, composed and trimmed."""
    trimmed = [unicodedata.normalize("NFC", str(cell)).strip() for cell in cells]
    if all(re.fullmatch(r"0|[1-9][0-9]{0,17}", label) for label in trimmed):
        return [int(label) for label in trimmed]
    return trimmed


def tidy_words(cells: NDArray[Any]) -> list[Any]:
    """As `tidy_labels`, but character n-grams, which are all of one length, keep their spaces."""
    spelt = [unicodedata.normalize("NFC", str(cell)) for cell in cells]
    lengths = {sum(unicodedata.category(c)[0] != "M" for c in word) for word in spelt}
    padded = {word != word.strip() for word in spelt}
    return spelt if len(lengths) == 1 and len(padded) == 2 else tidy_labels(cells)
