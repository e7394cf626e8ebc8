"""Count tables from CSV, TSV and xlsx files, and from the R package stylo."""

import re
from collections.abc import Collection
from decimal import Decimal
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from mixalot.common.arguments import one_of, whole_number
from mixalot.common.counts import as_table, quoted
from mixalot.core.arrays import Bools, Floats
from mixalot.text.labels import tidy_words
from mixalot.text.read import layouts
from mixalot.text.read.files import PathLike
from mixalot.text.read.non_counts import counts_among
from mixalot.text.read.percentages import NEEDS_LENGTHS, Lengths, from_percentages
from mixalot.text.read.sheets import digits, is_number, read_rows


def read_counts(
    path: PathLike,
    *,
    texts_in: str | None = None,
    labels: int | None = None,
    skip: Collection[Any] = (),
    keep: Collection[Any] = (),
    lengths: Lengths | None = None,
    blank_is_zero: bool = False,
    decimal: str | None = None,
    sheet: str | None = None,
    encoding: str = "utf-8",
) -> pd.DataFrame:
    r"""Read a table of counts from a spreadsheet.

    Titles, blank rows, totals, and columns of dates, lengths or ids are left out. Where a file
    can be read in two ways, the error names the option that settles it.

    Parameters
    ----------
    path : path
        An ``.xlsx`` workbook, or text divided by commas, semicolons, tabs, bars or spaces.
    texts_in : {"rows", "columns"}, optional
        By default rows, except in stylo's ``table_with_frequencies.txt``, which is recognised.
    labels : int, optional
        How many leading columns name the texts (or rows, for texts in columns). By default, those
        that hold text, and ``unit``, ``chapter`` or the like where it divides a work.
    skip, keep : list
        Headings to leave out, and headings to take for words whatever their numbers suggest.
    lengths : int, mapping, Series or list, optional
        For a table of percentages: each text's number of running words, by label or in order.
        stylo's table usually needs none. The words that are not listed come as ``"(other)"``.
    blank_is_zero : bool
        Whether an empty cell is a count of zero. By default it is an error.
    decimal : {".", ","}, optional
        The decimal mark, needed only if all the cells make sense with either, as ``12.000`` does.
    sheet : str, optional
        The sheet of a workbook, needed only if several hold numbers.
    encoding : str
        The encoding of a text file. A workbook states its own.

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
    skip, keep = ([names] if isinstance(names, str) else list(names) for names in (skip, keep))
    rows, delimiter = read_rows(Path(path).expanduser(), sheet, encoding)
    try:
        grid, short_header = layouts.table_of(rows, blank_is_zero)
        stylo = short_header and delimiter == " " and all(map(is_number, grid.iloc[1, 1:]))
        turned = texts_in == "columns" or (stylo and texts_in is None)
        grid = _without(layouts.words_on_top(grid) if turned else grid, skip, keep)
        names, cells = layouts.split(grid, 1 if stylo and labels is None else labels, texts_in)
        fractions = "." in "".join(cells.to_numpy()[1:].flat)
        percent = lengths is not None or (stylo and (fractions or not texts_in))
        values, step = _numbers(cells, decimal, percent)
        words = tidy_words(cells.iloc[0])
        texts, listed = counts_among(values, names[1:], words, keep, labels, percent)
        values, cells = values[texts][:, listed], cells.loc[np.append(True, texts), listed]
        _check(cells, values, percent, blank_is_zero)
        index = layouts.index_of(names[0], names[1:][texts], stylo and turned)
        columns = pd.Index(tidy_words(cells.iloc[0]), name="word")
        frame = pd.DataFrame(np.nan_to_num(values, posinf=np.inf), index, columns)
        frame = from_percentages(frame, step, lengths) if percent else frame
    except ValueError as error:
        raise ValueError(f"Cannot read {path}. {error}") from None
    table = as_table(frame, str(path))
    table.warn_if_empty("its counts are zero")
    return pd.DataFrame(table.values, frame.index, frame.columns)


def _without(grid: pd.DataFrame, skip: Collection[Any], keep: Collection[Any]) -> pd.DataFrame:
    headings = [str(word) for word in tidy_words(grid.iloc[0])]
    if unknown := [name for name in (*skip, *keep) if str(name) not in headings]:
        raise ValueError(f"It has no {quoted(unknown)} to skip or keep, only {quoted(headings)}.")
    if both := [name for name in skip if name in keep]:
        raise ValueError(f"{quoted(both)} is in both skip and keep. Name it in one.")
    return grid.loc[:, ~np.isin(headings, list(map(str, skip)))]


def _refuse(cells: pd.DataFrame, faulty: Bools, problem: str) -> None:
    """Name the first of the `faulty` cells under the header, if there is one."""
    for row, column in np.argwhere(faulty)[:1].tolist():
        word, cell = cells.to_numpy()[[0, row + 1], column]
        line = cells.columns[column] if cells.columns.name == "row" else cells.index[row + 1]
        raise ValueError(
            f"{repr(cell) if cell.strip() else 'A blank'} in row {line}, for {word!r}, {problem}"
        )


def _check(cells: pd.DataFrame, values: Floats, percent: bool, blank_is_zero: bool) -> None:
    formulas = (unread := np.isnan(values)).copy()
    formulas[unread] = ["=" in cell for cell in cells.to_numpy()[1:][unread]]
    unnamed = (cells.to_numpy()[0] == "") & ~unread
    _refuse(cells, unnamed, "stands under no word. Name it, or quote the label before it.")
    _refuse(cells, formulas, "is a formula that was never calculated. Open and save the file.")
    if not blank_is_zero:
        _refuse(cells, unread, "is no count. If it means 0, pass blank_is_zero=True.")
    if not percent:
        fractional = values > np.floor(values)
        _refuse(cells, fractional, f"is not a whole number. See skip=. {NEEDS_LENGTHS}")


def _numbers(cells: pd.DataFrame, decimal: str | None, percent: bool) -> tuple[Floats, float]:
    """Read the cells under the one decimal mark that suits them all; give their precision too."""
    flat, kinds = pd.factorize(cells.to_numpy()[1:].ravel())
    codes = flat.reshape(-1, cells.shape[1])
    filled = np.array([cell.strip()[:1] not in ("", "=") for cell in kinds])
    numeric = np.array([is_number(cell) for cell in kinds])
    _refuse(cells, (filled & ~numeric)[codes], "is not a number. Correct it, or remove its row.")
    signed = np.array([not percent and "%" in cell for cell in kinds])
    _refuse(cells, signed[codes], f"is not a count. {NEEDS_LENGTHS}")
    spelt = [[digits(cell, mark) for cell in kinds] for mark in decimal or ".,"]
    readings = np.array(spelt, dtype=float)
    unread = np.isnan(readings) & filled
    # Where both marks read every cell, only the likes of 1.234 differ.
    impossible = readings > 100 if percent else readings > np.floor(readings)
    faults = 2 * unread.sum(axis=1) + impossible.any(axis=1)
    best = int(faults.argmin())
    _refuse(cells, unread[best][codes], "has another decimal mark than the rest.")
    if faults[0] == faults[-1] or all(re.fullmatch(r"[1-9]\d?[.,]\d{3}", cell) for cell in kinds):
        problem = "is ambiguous. Name the decimal mark: decimal='.' or decimal=','."
        _refuse(cells, (filled & (readings[0] != readings[-1]))[codes], problem)
    places = [int(Decimal(cell).as_tuple().exponent) for cell in spelt[best] if cell != "nan"]
    return readings[best][codes], 10.0 ** min([0, *places])
