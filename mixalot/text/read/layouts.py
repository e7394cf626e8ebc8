"""Where the header and the labels of a spreadsheet of counts are."""

import re
import statistics
from itertools import zip_longest
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from mixalot.common.cautions import warn
from mixalot.common.counts import PARTS, Labels, quoted
from mixalot.text.labels import row_index, tidy_labels
from mixalot.text.read.files import author_and_work
from mixalot.text.read.non_counts import COMMONEST, LABEL
from mixalot.text.read.sheets import Rows, is_number

_LEVELS = ("author", "work", "unit")
_WORD = re.compile(r"\s*(word|feature|lemma|term|token)s?\s*", re.IGNORECASE)


def table_of(rows: Rows, blank_is_zero: bool) -> tuple[pd.DataFrame, bool]:
    """Cut away titles, notes and blank columns. Say if the header was a field short, as R's is.

    The axis named ``row`` holds the numbers of the file's rows, however the table is turned.
    """
    filled = {n: [i for i, cell in enumerate(row) if cell.strip()] for n, row in rows.items()}
    ends = [places[-1] + 1 for places in filled.values() if len(places) > 1]
    if not ends:
        raise ValueError("It holds no table. Give it a header of words, then a row for each text.")
    width = statistics.median_high(ends)
    top = next(n for n, places in filled.items() if places and places[-1] + 1 >= width)
    above = [n for n in rows if n < top and filled[n]]
    short = bool(above) and len(filled[above[-1]]) == len(rows[above[-1]]) == width - 1
    short = short and is_number(rows[top][width - 1])
    if short := short and not (LABEL.fullmatch(rows[above[-1]][0]) and is_number(rows[top][1])):
        top = above.pop()
    # Texts in columns have a row for each level, which merged cells can cut short.
    while above and rows[above[-1]][0] in _LEVELS and len(filled[above[-1]]) > 1:
        top = above.pop()
    body = {n: row for n, row in rows.items() if n > top and row != rows[top] and filled[n]}
    lone = {n: row[filled[n][0]] for n, row in body.items() if len(filled[n]) == 1}
    notes = {n: cell for n, cell in lone.items() if not (is_number(cell) or blank_is_zero)}
    if named := [cell for cell in notes.values() if cell != "word"]:  # pandas writes that one.
        warn(f"Rows with no counts are left out: {quoted(named)}.")
    if len(body) == len(notes):
        raise ValueError("It has one row only. Give it a header, then a row for each text.")
    lines = {top: [""] * short + rows[top]} | {n: body[n] for n in body if n not in notes}
    used = {i for n in body.keys() - notes for i in filled[n]} | {i + short for i in filled[top]}
    cells = pd.DataFrame(zip_longest(*lines.values(), fillvalue=""), columns=[*lines], dtype=object)
    return cells.iloc[sorted(used)].T.rename_axis("row"), short


def words_on_top(cells: pd.DataFrame) -> pd.DataFrame:
    """Turn a table on its side, without ranks and remarks, and with the "word" row on top."""
    ranks, lines = [str(n) for n in range(1, len(cells))], cells.T.to_numpy().tolist()
    ranked = [c[1:] == ranks and c[0].lower() in ("rank", "#", "") for c in lines]
    numeric = np.array([any(map(is_number, line[1:])) for line in lines])
    words = next((n for n, c in enumerate(lines) if _WORD.fullmatch(c[0]) and not numeric[n]), 0)
    rows = [words, *(n for n in range(len(lines)) if n != words and not ranked[n])]
    if remarks := [n for n in rows[1:] if not numeric[n] and numeric[:n].any()]:
        warn(f"Columns with no counts are left out: {quoted(lines[n][0] for n in remarks)}.")
    turned = cells.T.iloc[[n for n in rows if n not in remarks]].copy()
    turned.iloc[0, 0] = "" if _WORD.fullmatch(lines[words][0]) else lines[words][0]
    return turned


def split(
    grid: pd.DataFrame, labels: int | None, texts_in: str | None
) -> tuple[NDArray[Any], pd.DataFrame]:
    """Part the columns that name the texts from those that hold numbers."""
    cells, columns = grid.to_numpy(), list(range(grid.shape[1]))
    if labels is None and len(columns) > 1:
        naming, counting = _sorted_columns(cells)
    else:
        naming, counting = columns[:labels], columns[labels:] if labels is not None else []
    if not counting:
        raise ValueError("No column holds counts.")
    side, top = (sorted(COMMONEST & {*part.flat}) for part in (cells[1:, naming], cells[0]))
    signs = [*filter(_WORD.fullmatch, cells[0, naming]), *side * (len(side) > max(len(top), 1))]
    if signs and texts_in is None:
        raise ValueError(
            f"The words seem to run down the side ({quoted(signs, 3)}). If each column is a text, "
            "pass texts_in='columns'; if each row is, texts_in='rows'. A list of text, word and "
            "count must first be pivoted into a table."
        )
    return cells[:, naming], grid.iloc[:, counting]


def _sorted_columns(cells: NDArray[Any]) -> tuple[list[int], list[int]]:
    """Find the columns that label the texts, and those of numbers. Others are remarks."""
    names = [name.strip().lower() for name in cells[0]]
    textual = [
        bool("".join(column).strip()) and not any(is_number(c) or c[:1] == "=" for c in column)
        for column in cells[1:].T
    ]
    named = [bool(LABEL.fullmatch(name)) for name in names]
    if all(map(is_number, names[len(names) // 2 :])) and names[0] and not any(named):
        raise ValueError(
            "Its words are numbers, as if it had no header. Add one, or if they are the words, "
            "say how many columns name the texts with labels=."
        )
    depth = int(named[0] or not names[0] or textual[1] or not all(map(is_number, cells[1:, 0])))
    while 0 < depth < len(names) - 1:
        # Numbers are labels before more text, as our own levels, or as the parts of one title.
        ours = tuple(names[depth - 1 : depth + 1]) in (_LEVELS[:2], _LEVELS[1:])
        parts = names[depth] in PARTS and not _distinct(cells[1:, :depth])
        if not (textual[depth] or ours or parts or (named[depth] and textual[depth + 1])):
            break
        depth += 1
    late = [i for i in range(depth, len(names)) if textual[i]]
    labels = [*range(depth), *(i for i in late if named[i])]
    if not labels:
        raise ValueError(
            f"The numbers under {cells[0, 0]!r} could be labels or counts. Pass labels=1 if they "
            "are labels, or labels=0 if they are counts."
        )
    if remarks := [cells[0, i] for i in late if not named[i]]:
        warn(f"Columns with no counts are left out: {quoted(remarks)}.")
    if len(labels) > depth:
        labels.sort(key=lambda i: names[i] != "author")
    # R and pandas number the rows, which would part the units of one work.
    spare = names[0] not in _LEVELS and (not names[0] or "work" in names[1:depth])
    numbered = tidy_labels(cells[1:, 0]) in ([*range(len(cells) - 1)], [*range(1, len(cells))])
    if spare and numbered and any(names[1:depth]) and _distinct(cells[1:, 1:depth]):
        labels.remove(0)
    return labels, [i for i in range(depth, len(names)) if not textual[i]]


def _distinct(rows: NDArray[Any]) -> bool:
    return len(set(map(tuple, rows))) == len(rows) and all(rows[:, 0])


def index_of(names: NDArray[Any], cells: NDArray[Any], stylo: bool) -> Labels:
    """Label the rows. In `stylo`'s table a label is ``Author_Title``, and anywhere a sample's is.

    A blank in an outer level repeats the label above, as merged cells do, unless that level spells
    out its repeats elsewhere. Then it is a blank: a text of no known author, say.
    """
    if not len(names):
        return pd.RangeIndex(len(cells))
    levels: list[Any] = [pd.Series(level, dtype=object).str.strip() for level in cells.T]
    if len(levels) == 1:
        stems, numbers = levels[0].str.extract(r"^(.+_.+)_([1-9][0-9]*)$").T.to_numpy()
        samples: bool = not pd.isna(stems).any() and set(stems[numbers == "1"]) == set(stems)
        # Outside stylo's table, one stem such as "my_essay" more likely numbers whole works.
        if samples := samples and (0 if stylo else 1) < len(set(stems)) < len(stems):
            levels = [stems, tidy_labels(numbers)]
        if samples or stylo:
            levels[:1] = zip(*map(author_and_work, levels[0]), strict=True)
            return row_index(levels, _LEVELS[: len(levels)])
    for depth, level in enumerate(levels[:-1], 1):
        if not ((cells[1:, :depth] == cells[:-1, :depth]).all(axis=1) & (level[1:] != "")).any():
            level[:] = level.mask(level == "").ffill().fillna("")
    # "Work" must become "work" for its rows to be left out together.
    titles = [n.lower() if n.lower() in _LEVELS else n or None for n in map(str.strip, names)]
    return row_index([tidy_labels(level) for level in levels], titles)
