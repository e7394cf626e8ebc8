"""Count tables from CSV, TSV and xlsx files, and from the R package stylo."""

import re
from collections.abc import Callable, Collection
from decimal import Decimal
from functools import partial
from itertools import compress
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from mixalot.common.arguments import one_of, whole_number
from mixalot.common.cautions import warn
from mixalot.common.counts import as_table, quoted
from mixalot.core.arrays import Bools, Floats
from mixalot.text.labels import tidy_words
from mixalot.text.read import layouts
from mixalot.text.read.files import PathLike
from mixalot.text.read.non_counts import facts, totals
from mixalot.text.read.percentages import NEEDS_LENGTHS, Lengths, from_percentages
from mixalot.text.read.sheets import digits, is_number, read_delimited, read_workbook

_NO_WORD = "stands under no word. Name its column, or quote any label that holds the delimiter."
_FORMULA = "is a formula that was never calculated. Open the workbook, and save it again."
_FRACTION = f"is not a whole number. Leave out any ratios with skip=. {NEEDS_LENGTHS}"


def read_counts(
    path: PathLike,
    *,
    texts_in: str | None = None,
    labels: int | None = None,
    skip: Collection[Any] = (),
    keep: Collection[Any] = (),
    lengths: "Lengths | None" = None,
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
    skip, keep = ([names] if isinstance(names, str) else list(names) for names in (skip, keep))
    file = Path(path).expanduser()
    if file.suffix.lower() in (".xls", ".ods", ".numbers"):
        raise ValueError(f"{path} is in a format that is not read. Save it as .xlsx or .csv.")
    workbook = file.suffix.lower() in (".xlsx", ".xlsm")
    if sheet is not None and not workbook:
        raise ValueError(f"{path} is not a workbook, so it has no sheet={sheet!r}.")
    rows, delimiter = (
        (read_workbook(file, sheet), "") if workbook else read_delimited(file, encoding)
    )
    try:
        grid, short_header = layouts.table_of(rows, blank_is_zero)
        stylo = short_header and delimiter == " " and all(map(is_number, grid.iloc[1, 1:]))
        turned = texts_in == "columns" or (stylo and texts_in is None)
        grid = _without(layouts.words_on_top(grid) if turned else grid, skip, keep)
        names, cells = layouts.split(grid, 1 if stylo and labels is None else labels, texts_in)
        refuse = partial(_refuse, cells, turned)
        percent = lengths is not None or (
            stylo and (not texts_in or "." in "".join(cells.iloc[1:].values.flat))
        )
        values, step = _numbers(cells.to_numpy()[1:], decimal, percent, refuse)
        words, texts = tidy_words(cells.iloc[0]), [" ".join(row) for row in names[1:]]
        kept = ~totals(values, texts)
        listed = ~totals(values[kept].T, list(map(str, words))) | [word in keep for word in words]
        refuse(np.outer(kept, listed & (cells.iloc[0] == "")) & ~np.isnan(values), _NO_WORD)
        if not percent:
            label = names.shape[1] + 1 if labels is None else None
            trusted = keep if label else [*keep, words[0]]
            found = facts(
                np.nan_to_num(values[kept][:, listed]), [*compress(words, listed)], trusted, label
            )
            if left_out := [*compress(compress(words, listed), found)]:
                warn(
                    f"Taken for facts about the texts, and left out: {quoted(left_out)}. See keep=."
                )
            listed[listed] = ~found
        missing = np.isnan(values) & np.outer(kept, listed)
        refuse(missing & cells.iloc[1:].map(str.strip).ne("").to_numpy(), _FORMULA)
        refuse(
            missing & (not blank_is_zero), "is no count. If it means 0, pass blank_is_zero=True."
        )
        refuse((values > np.floor(values)) & np.outer(kept, listed) & (not percent), _FRACTION)
        frame = pd.DataFrame(
            np.nan_to_num(values[kept][:, listed], posinf=np.inf),
            layouts.index_of(names[0], names[1:][kept], stylo and turned),
            pd.Index(tidy_words(cells.iloc[0, listed]), name="word"),
        )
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
    return grid.loc[:, ~np.isin(headings, list(map(str, skip)))]


def _refuse(cells: pd.DataFrame, turned: bool, faulty: Bools, problem: str) -> None:
    """Name the first of the `faulty` cells under the header, if there is one."""
    for row, column in np.argwhere(faulty)[:1].tolist():
        word, cell = cells.to_numpy()[[0, row + 1], column]
        line = cells.columns[column] if turned else cells.index[row + 1]
        raise ValueError(
            f"{repr(cell) if cell.strip() else 'A blank'} in row {line}, for {word!r}, {problem}"
        )


def _numbers(
    cells: NDArray[Any], decimal: str | None, percent: bool, refuse: Callable[[Bools, str], None]
) -> tuple[Floats, float]:
    """Read the cells under the one decimal mark that suits them all; give their precision too."""
    flat, kinds = pd.factorize(cells.ravel())
    codes = flat.reshape(cells.shape)
    filled = np.array([cell.strip()[:1] not in ("", "=") for cell in kinds])
    numeric = np.array([is_number(cell) for cell in kinds])
    refuse((filled & ~numeric)[codes], "is not a number. Correct it, or remove its row.")
    signed = np.array([not percent and "%" in cell for cell in kinds])
    refuse(signed[codes], f"is not a count. {NEEDS_LENGTHS}")
    spelt = [[digits(cell, mark) for cell in kinds] for mark in decimal or ".,"]
    readings = np.array(spelt, dtype=float)
    unread = np.isnan(readings) & filled
    # Where both marks read every cell, only the likes of 1.234 differ.
    faults = 2 * unread.sum(axis=1) + (
        readings > 100 if percent else readings > np.floor(readings)
    ).any(axis=1)
    best = int(faults.argmin())
    refuse(unread[best][codes], "has another decimal mark than the rest.")
    if faults[0] == faults[-1] or all(re.fullmatch(r"[1-9]\d?[.,]\d{3}", cell) for cell in kinds):
        problem = "is ambiguous. Name the decimal mark: decimal='.' or decimal=','."
        refuse((filled & (readings[0] != readings[-1]))[codes], problem)
    places = [int(Decimal(cell).as_tuple().exponent) for cell in spelt[best] if cell != "nan"]
    return readings[best][codes], 10.0 ** min([0, *places])
