"""Count tables from CSV, TSV and xlsx files, and from the R package stylo."""

import re
from collections.abc import Callable, Mapping, Sequence
from decimal import Decimal
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from mixalot.common.arguments import one_of, whole_number
from mixalot.common.counts import Labels, as_table, quoted
from mixalot.core.arrays import Floats, log_domain
from mixalot.text.files import PathLike, author_and_work
from mixalot.text.labels import row_index
from mixalot.text.layouts import (
    label_columns,
    lacks_header,
    level_name,
    table_of,
    tidy_labels,
    tidy_words,
    without_total,
)
from mixalot.text.sheets import is_blank, is_number, number, read_cells

Lengths: TypeAlias = "Mapping[Any, int] | pd.Series[Any] | Sequence[int]"

_NEEDS_LENGTHS = (
    "Percentages hide how long a text is, which the evidence depends on: pass lengths=, the "
    "number of running words in each text."
)


def read_counts(
    path: PathLike,
    *,
    texts_in: str | None = None,
    labels: int | None = None,
    lengths: "Lengths | None" = None,
    blank_is_zero: bool = False,
    decimal: str | None = None,
    sheet: str | None = None,
    encoding: str = "utf-8",
) -> pd.DataFrame:
    r"""Read a table of counts from a spreadsheet.

    Titles, blank rows and totals are left out. Where a file can be read in two ways, the error
    names the option that settles it.

    Parameters
    ----------
    path : path
        An ``.xlsx`` workbook, or text divided by commas, semicolons, tabs, bars or spaces.
    texts_in : {"rows", "columns"}, optional
        By default rows, except in stylo's ``table_with_frequencies.txt``, which is recognised.
    labels : int, optional
        How many leading columns name the texts (or rows, for texts in columns). By default, those
        that hold text or have a heading such as ``work``, ``unit``, ``chapter`` or ``id``.
    lengths : mapping, Series or list, optional
        For a table of percentages: each text's number of running words, by label or in order.
    blank_is_zero : bool
        Whether an empty cell is a count of zero. By default it is an error.
    decimal : {".", ","}, optional
        The decimal mark, needed only if all the cells make sense with either, as ``12.000`` does.
    sheet : str, optional
        The sheet of a workbook, needed only if several hold numbers.
    encoding : str
        The encoding of a text file.

    Returns
    -------
    DataFrame
        A row per text and a column per word, in the order of the file.

    Examples
    --------
    >>> path = getfixture("tmp_path") / "counts.csv"
    >>> _ = path.write_text("My counts\n\ntext;null;upon\nmill;1.200;3,0\nford;7;0\n")
    >>> read_counts(path).to_dict("index")
    {'mill': {'null': 1200, 'upon': 3}, 'ford': {'null': 7, 'upon': 0}}
    """
    one_of(texts_in, "texts_in", ("rows", "columns", None))
    one_of(decimal, "decimal", (".", ",", None))
    labels = None if labels is None else whole_number(labels, "labels", least=0)
    rows, delimiter = read_cells(Path(path).expanduser(), sheet, encoding)
    try:
        frame = _frame(rows, delimiter, texts_in, labels, lengths, blank_is_zero, decimal or ".,")
    except ValueError as error:
        raise ValueError(f"Cannot read {path}. {error}") from None
    table = as_table(frame, str(path))
    table.warn_if_empty("its counts are zero")
    return pd.DataFrame(table.values, frame.index, frame.columns)


def _frame(
    rows: list[list[Any]],
    delimiter: str,
    texts_in: str | None,
    labels: int | None,
    lengths: "Lengths | None",
    blank_is_zero: bool,
    marks: str,
) -> pd.DataFrame:
    """Label the numbers of a sheet."""
    cells, lines, short_header = table_of(rows, blank_is_zero)
    stylo = short_header and delimiter == " " and texts_in != "rows"
    if stylo and lengths is None and texts_in is None:
        raise ValueError(
            f"It is laid out as stylo's table of percentages. {_NEEDS_LENGTHS} If it holds "
            "counts, pass texts_in='rows' or texts_in='columns'."
        )
    line = np.broadcast_to(np.array(lines)[:, None], cells.shape)
    if stylo or texts_in == "columns":
        cells, line = cells.T, line.T
    depth = 1 if stylo else label_columns(cells) if labels is None else labels
    if depth >= cells.shape[1]:
        raise ValueError(f"labels={depth} leaves no counts.")
    words = tidy_words(cells[0, depth:].tolist())
    if "" in words:
        column = depth + words.index("")
        row = next(row for row, cell in enumerate(cells[:, column]) if not is_blank(cell))
        raise ValueError(
            f"{cells[row, column]!r} in row {line[row, column]} stands under no word. Name its "
            "column, or quote any label that holds the delimiter."
        )
    if labels is None and lacks_header(cells[0]):
        raise ValueError(
            "Its words are all numbers, as if it had no header. Add one, or if they are the "
            "words, say how many columns name the texts with labels=."
        )

    def place(position: int) -> str:
        row, column = divmod(position, len(words))
        cell, at = cells[row + 1, column + depth], line[row + 1, column + depth]
        return f"{'A blank' if is_blank(cell) else repr(cell)} in row {at}, for {words[column]!r},"

    values, step = _numbers(cells[1:, depth:], marks, lengths is None, blank_is_zero, place)
    texts = without_total(values, cells[1:, :depth].tolist())
    listed = without_total(values.T, [[word] for word in words])
    index = _index(cells[0, :depth], cells[1:, :depth][texts])
    values = values[texts][:, listed]
    if stylo:
        index = row_index(
            [*zip(*(author_and_work(str(name)) for name in index), strict=True)], ["author", "work"]
        )
    if lengths is not None:
        values = _from_percentages(values, step, index, lengths)
    kept = tidy_words([word for word, keep in zip(words, listed, strict=True) if keep])
    return pd.DataFrame(values, index, pd.Index(kept, name="word"))


def _index(names: NDArray[Any], cells: NDArray[Any]) -> Labels:
    """Label the rows. A blank in an outer level repeats the label above, as merged cells do."""
    if not len(names):
        return pd.RangeIndex(len(cells))
    levels = cells.T.tolist()
    for level in levels[:-1]:
        for row in range(1, len(level)):
            level[row] = level[row - 1] if is_blank(level[row]) else level[row]
    return row_index([tidy_labels(level) for level in levels], [level_name(n) for n in names])


def _numbers(
    cells: NDArray[Any], marks: str, whole: bool, blank_is_zero: bool, place: Callable[[int], str]
) -> tuple[Floats, float]:
    """Read the cells under the one decimal mark that suits them all; give their precision too."""
    codes, distinct = pd.factorize(cells.ravel())

    def first(kind: int) -> str:
        return place(int((codes == kind).argmax()))

    for kind, cell in enumerate(distinct):
        if is_blank(cell) and not blank_is_zero:
            raise ValueError(f"{first(kind)} is no count. If it means 0, pass blank_is_zero=True.")
        if not (is_blank(cell) or is_number(cell)):
            raise ValueError(f"{first(kind)} is not a number. Put labels before the counts.")
        if whole and str(cell).strip().endswith("%"):
            raise ValueError(f"{first(kind)} is not a count. {_NEEDS_LENGTHS}")
    readings, faults = [], []
    for mark in marks:
        read = [Decimal(0) if is_blank(cell) else number(cell, mark) for cell in distinct]
        good = [x for x in read if x is not None and (not whole or x == x.to_integral_value())]
        if len(good) == len(read):
            readings.append(good)
        else:
            faults.append(next(i for i, x in enumerate([*good, ""]) if x is not read[i]))
    if not readings:
        remedy = (
            f"is not a whole number. {_NEEDS_LENGTHS}" if whole else "has another decimal mark."
        )
        raise ValueError(f"{first(max(faults))} {remedy}")
    # A table of nothing but the likes of 3.125 may be percentages as well as thousands.
    doubtful = len(marks) > 1 and all(
        re.fullmatch(r"[1-9]\d?[.,]\d{3}", c) for c in map(str, distinct)
    )
    differing = [i for i, cell in enumerate(distinct) if number(cell, ".") != number(cell, ",")]
    if differing and (doubtful or readings[0] != readings[-1]):
        kind = differing[0]
        raise ValueError(
            f"{first(kind)} may have a decimal mark or a thousands separator. Name the decimal "
            "mark: decimal='.' or decimal=','."
        )
    step = 10.0 ** min(0, *(int(x.as_tuple().exponent) for x in readings[0]))
    return np.array(readings[0], dtype=float)[codes].reshape(cells.shape), step


@log_domain
def _from_percentages(percent: Floats, step: float, index: Labels, lengths: Lengths) -> Floats:
    """Recover counts from percentages that were rounded to multiples of `step`."""
    if isinstance(lengths, Mapping | pd.Series):
        known = {_joined(label): length for label, length in lengths.items()}
        if missing := [label for label in index if _joined(label) not in known]:
            raise ValueError(f"lengths has no entry for {quoted(missing)}.")
        lengths = [known[_joined(label)] for label in index]
    if np.shape(lengths) != (len(index),):
        raise ValueError(f"lengths must give a number for each of {quoted(index)}.")
    total = as_table(list(lengths), "lengths").values.T
    counts = percent * total / 100
    slack = total * max(step, 1e-6) / 200 + 1e-6
    if (wrong := (np.abs(counts - counts.round()) > slack).any(axis=1)).any():
        raise ValueError(
            f"The percentages of {quoted(index[wrong])} do not give whole counts at these lengths. "
            "Pass the numbers of running words that the percentages were made from."
        )
    rounded: Floats = counts.round()
    return rounded


def _joined(label: Any) -> str:
    """A label as stylo writes it."""
    return "_".join(map(str, dict.fromkeys(label))) if isinstance(label, tuple) else str(label)
