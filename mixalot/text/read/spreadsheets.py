"""Count tables from CSV, TSV and xlsx files, and from the R package stylo."""

import re
from collections.abc import Callable, Mapping, Sequence
from decimal import Decimal
from pathlib import Path
from typing import Any, NoReturn, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from mixalot.common.arguments import one_of, whole_number
from mixalot.common.cautions import warn
from mixalot.common.counts import Labels, as_table, quoted
from mixalot.core.arrays import Bools, Floats, log_domain
from mixalot.text.labels import row_index
from mixalot.text.read.files import PathLike, author_and_work
from mixalot.text.read.layouts import level_name, sorted_columns, table_of, tidy_labels, tidy_words
from mixalot.text.read.margins import text_rows, word_columns
from mixalot.text.read.sheets import Cell, is_blank, is_number, number, read_cells

Lengths: TypeAlias = "Mapping[Any, int] | pd.Series[Any] | Sequence[int]"

_NEEDS_LENGTHS = (
    "Percentages hide how long a text is, which the evidence depends on: pass lengths=, the "
    "number of running words in each text."
)
# No text is called by these, the commonest words of a dozen languages.
_COMMONEST = re.compile(
    "the|of|and|to|der|die|und|de|la|le|et|el|que|di|che|ut"
    "|και|καί|καὶ|δέ|δὲ|τοῦ|и|не|на|את|אשר|כי|في|من|के|है|的|之|了"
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
        cells, line = _words_on_top(cells.T), line.T
    if labels is None and not stylo:
        naming, counting = sorted_columns(cells)
    else:
        columns, depth = list(range(cells.shape[1])), 1 if labels is None else labels
        naming, counting = columns[:depth], columns[depth:]
    if not counting:
        raise ValueError("No column holds counts.")
    if texts_in is None and not stylo and (side := _words_among(cells[:, naming], cells[0])):
        raise ValueError(
            f"The words seem to run down the side ({quoted(side, 3)}). If each column is a text, "
            "pass texts_in='columns'; if each row is, texts_in='rows'. A list of text, word and "
            "count must first be pivoted into a table."
        )
    words, body, line = tidy_words(cells[0, counting]), cells[1:, counting], line[1:, counting]

    def place(faulty: Bools) -> str:
        row, column = np.argwhere(faulty)[0]
        cell = "A blank" if is_blank(body[row, column]) else repr(body[row, column])
        word = "" if words[column] == "" else f", for {words[column]!r},"
        return f"{cell} in row {line[row, column]}{word}"

    if "" in words:
        raise ValueError(
            f"{place((body != '') & [word == '' for word in words])} stands under no word. Name "
            "its column, or quote any label that holds the delimiter."
        )
    values, step = _numbers(body, marks, lengths is None, place)
    texts = text_rows(values, cells[1:, naming].tolist())
    listed = word_columns(values[texts], words)
    if not blank_is_zero and (blank := np.isnan(values) & np.outer(texts, listed)).any():
        raise ValueError(f"{place(blank)} is no count. If it means 0, pass blank_is_zero=True.")
    values = np.nan_to_num(values[texts][:, listed], posinf=np.inf)
    index = _index(cells[0, naming], cells[1:, naming][texts])
    if stylo:
        split = [author_and_work(str(name)) for name in index]
        index = row_index(list(zip(*split, strict=True)), ["author", "work"])
    if lengths is not None:
        values = _from_percentages(values, step, index, lengths)
    return pd.DataFrame(
        values, index, pd.Index(tidy_words(cells[0, counting][listed]), name="word")
    )


def _heads_words(cell: Cell) -> bool:
    return bool(re.fullmatch(r"(word|feature|lemma|term|token)s?", str(cell).strip().lower()))


def _words_among(labels: NDArray[Any], header: NDArray[Any]) -> list[Cell]:
    """The cells which show that `labels` are words: their heading, or the commonest of words."""
    side, top = (
        [cell for cell in dict.fromkeys(cells.flat) if _COMMONEST.fullmatch(str(cell).strip())]
        for cells in (labels[1:], header)
    )
    return [*filter(_heads_words, labels[0]), *(side if len(side) > max(len(top), 1) else ())]


def _words_on_top(cells: NDArray[Any]) -> NDArray[Any]:
    """Lift the row headed "word" above any row of ranks, and blank that heading: it is no text."""
    for row, line in enumerate(cells):
        if _heads_words(line[0]) and (row == 0 or not all(map(is_number, line[1:]))):
            line[0] = ""
            cells[: row + 1] = np.roll(cells[: row + 1], 1, axis=0)
            break
    return cells


def _index(names: NDArray[Any], cells: NDArray[Any]) -> Labels:
    """Label the rows.

    A blank in an outer level repeats the label above, as merged cells do, unless that level spells
    out its repeats elsewhere. Then it is a blank: a text of no known author, say.
    """
    if not len(names):
        return pd.RangeIndex(len(cells))
    levels = cells.T.tolist()
    for depth, level in enumerate(levels[:-1], 1):
        outer = cells[:, :depth]
        if ((outer[1:] == outer[:-1]).all(axis=1) & (outer[1:, -1] != "")).any():
            continue
        for row in range(1, len(level)):
            level[row] = level[row - 1] if is_blank(level[row]) else level[row]
    return row_index([tidy_labels(level) for level in levels], [level_name(n) for n in names])


def _numbers(
    cells: NDArray[Any], marks: str, whole: bool, place: Callable[[Bools], str]
) -> tuple[Floats, float]:
    """Read the cells under the one decimal mark that suits them all; give their precision too."""
    codes, kinds = pd.factorize(cells.ravel())
    filled = [not is_blank(cell) for cell in kinds]
    distinct = kinds[filled].tolist()

    def refuse(cell: Cell, problem: str) -> NoReturn:
        raise ValueError(f"{place(cells == cell)} {problem}")

    for cell in distinct:
        if not is_number(cell):
            refuse(cell, "is not a number. Correct it, or remove its row.")
        if whole and str(cell).strip().endswith("%"):
            refuse(cell, f"is not a count. {_NEEDS_LENGTHS}")

    attempts = [_read_while_suited(distinct, mark, whole) for mark in marks]
    readings = [values for values in attempts if len(values) == len(distinct)]
    if not readings:
        problem = f"is not a whole number. Remove any means or ratios. {_NEEDS_LENGTHS}"
        refuse(distinct[max(map(len, attempts))], problem if whole else "has another mark.")
    # A table of nothing but the likes of 3.125 may hold percentages as well as thousands.
    doubtful = len(marks) > 1 and all(re.fullmatch(r"[1-9]\d?[.,]\d{3}", str(c)) for c in distinct)
    for cell, one, other in zip(distinct, readings[0], readings[-1], strict=True):
        if doubtful or one != other:
            refuse(cell, "is ambiguous. Name the decimal mark: decimal='.' or decimal=','.")
    values = np.full(len(kinds), np.nan)
    values[filled] = readings[0]
    step = 10.0 ** min([0, *(int(value.as_tuple().exponent) for value in readings[0])])
    return values[codes].reshape(cells.shape), step


def _read_while_suited(cells: list[Cell], mark: str, whole: bool) -> list[Decimal]:
    """Read `cells` up to the first that makes no sense with this decimal mark."""
    values = []
    for cell in cells:
        if (value := number(cell, mark)) is None or (whole and value != value.to_integral_value()):
            break
        values.append(value)
    return values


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
    if (over := percent.sum(axis=1) > 100 + percent.shape[1] * max(step / 2, 1e-6)).any():
        raise ValueError(
            f"The cells of {quoted(index[over])} add up to more than 100, so they are not "
            "percentages. If they are counts, leave lengths= out."
        )
    counts = percent * total / 100
    slack = total * max(step, 1e-6) / 200 + 1e-6
    error = np.abs(counts - counts.round())
    if (wrong := np.flatnonzero((error > slack).any(axis=1))).size:
        raise ValueError(
            f"The percentages of {quoted(index[wrong])} do not give whole counts at these lengths. "
            "Pass the numbers of running words that the percentages were made from."
        )
    if (coarse := np.flatnonzero(((slack > 0.5) & (error > 1e-6)).any(axis=1))).size:
        warn(f"The percentages of {quoted(index[coarse])} are too rounded to give exact counts.")
    rounded: Floats = counts.round()
    return rounded


def _joined(label: Any) -> str:
    """A label as stylo writes it."""
    return "_".join(map(str, dict.fromkeys(label))) if isinstance(label, tuple) else str(label)
