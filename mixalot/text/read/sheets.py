"""The cells of a spreadsheet, and the numbers in them, however it was saved."""

import codecs
import csv
import io
import re
from collections.abc import Iterator
from contextlib import closing
from functools import lru_cache
from itertools import chain, islice, zip_longest
from pathlib import Path
from typing import Any

from mixalot.common.arguments import one_of
from mixalot.text.read.files import checked, damaged, library, read_text

type Rows = dict[int, list[str]]  # By their number in the file.

_NUMBER = {
    mark: re.compile(
        rf"[+-]?(\d+|[1-9]\d{{0,2}}(?P<gap>[{gap}'’\s])\d{{3}}((?P=gap)\d{{3}})*|(?=[{mark}]\d))"
        rf"([{mark}]\d*)?([eE][+-]?\d{{1,3}})?%?"
    )
    for mark, gap in (".,", ",.")
}


def read_rows(path: Path, sheet: str | None, encoding: str) -> tuple[Rows, str]:
    """Read a workbook, or text under the delimiter that finds most numbers, and give that too."""
    if path.suffix.lower() in (".xlsx", ".xlsm"):
        if codecs.lookup(encoding).name != "utf-8":
            raise ValueError(f"{path} is a workbook, which has its own encoding. Drop encoding=.")
        return _read_workbook(path, sheet), ""
    if path.suffix.lower() in (".xls", ".ods", ".numbers"):
        raise ValueError(f"{path} is in a format that is not read. Save it as .xlsx or .csv.")
    if sheet is not None:
        raise ValueError(f"{path} is not a workbook, so it has no sheet={sheet!r}.")
    text = read_text(path, encoding)

    def rows(delimiter: str) -> Iterator[list[str]]:
        if delimiter != " ":
            return csv.reader(io.StringIO(text), delimiter=delimiter)
        lines = (re.sub(r'\\"(?! \d)', '""', line.strip()) for line in io.StringIO(text))  # R's.
        return csv.reader(lines, delimiter=" ", skipinitialspace=True)

    def numbers_found(delimiter: str) -> int:
        try:
            return sum(is_number(cell) for row in islice(rows(delimiter), 30) for cell in row[:50])
        except csv.Error:  # The wrong delimiter makes one huge field of a wide row.
            return 0

    # csv.Sniffer, which pandas uses, is misled by a title line and by decimal commas.
    delimiter = max("\t;,| ", key=numbers_found)
    try:
        found = dict(enumerate(rows(delimiter), 1))
    except csv.Error as error:
        raise ValueError(f"{path} is not a table: {error}. Look for an unclosed quote.") from None
    for n, row in found.items():
        if re.search(rf"[{delimiter}]\d+[{delimiter}][\d.]+\n", "\0".join(row)):
            raise ValueError(f"Row {n} of {path} swallows the next. Look for an unclosed quote.")
    return found, delimiter


def _read_workbook(path: Path, sheet: str | None) -> Rows:
    """Read a sheet. A formula that was never calculated stands for itself."""
    try:
        sheets, formulas = _sheets(checked(path), True), _sheets(path, False)
    except (KeyError, SyntaxError) as error:
        raise damaged(path, error) from None
    tables = [name for name, rows in sheets.items() if any(map(is_number, chain(*rows.values())))]
    if sheet is not None:
        one_of(sheet, "sheet", list(sheets))
    elif len(tables) > 1:
        raise ValueError(f"{path} has numbers on the sheets {tables}. Choose one with sheet=.")
    name = sheet or next(iter(tables or sheets))
    rows = {n: zip_longest(sheets[name].get(n, ()), row) for n, row in formulas[name].items()}
    return {n: [value or formula for value, formula in row] for n, row in rows.items()}


def _sheets(path: Path, calculated: bool) -> dict[str, Rows]:
    load = library("openpyxl", "excel", path).load_workbook
    with closing(load(path, read_only=True, data_only=calculated)) as book:
        for page in book.worksheets:
            page.reset_dimensions()  # One formatted cell can make them a million rows.
        return {
            page.title: {n: [*map(_spelt, row)] for n, row in enumerate(page.values, 1) if row}
            for page in book.worksheets
        }


def _spelt(value: Any) -> str:
    if isinstance(value, float):  # A leading zero keeps 1.234 from passing for a thousand and more.
        return re.sub(r"^(?=[1-9]\d{0,2}\.\d{3}$)", "0", str(value).removesuffix(".0"))
    # Excel makes a Boolean of the word "true".
    return "" if value is None else str(value).lower() if isinstance(value, bool) else str(value)


@lru_cache(2**16)
def is_number(cell: str) -> bool:
    """Whether a cell is a number under either decimal mark. ``nan`` and ``inf`` are words."""
    return any(pattern.fullmatch(cell.strip()) for pattern in _NUMBER.values())


def digits(cell: str, mark: str) -> str:
    """Respell a number whose decimal mark is `mark` as Python would; "nan" if it is none.

    >>> digits("1.234", mark=","), digits("1.234", mark="."), digits("1.23", mark=",")
    ('1234', '1.234', 'nan')
    """
    if (match := _NUMBER[mark].fullmatch(cell.strip())) is None:
        return "nan"
    return match[0].replace(match["gap"] or "%", "").replace(mark, ".").removesuffix("%")
