"""The cells of a spreadsheet, and the numbers in them, however it was saved."""

import csv
import io
import re
import zipfile
from collections.abc import Iterable
from decimal import Decimal
from itertools import islice
from pathlib import Path
from typing import Any, TypeAlias

from mixalot.common.arguments import one_of
from mixalot.text.read.files import read_text

Cell: TypeAlias = str | int | float  # A blank cell is "". Only a workbook holds numbers as such.

_DELIMITERS = "\t;,| "
_SPELLINGS = {
    mark: re.compile(
        rf"[+-]?(\d+|[1-9]\d{{0,2}}(?P<gap>[{gap}'’\s])\d{{3}}((?P=gap)\d{{3}})*|(?=[{mark}]\d))"
        rf"([{mark}]\d*)?([eE][+-]?\d{{1,3}})?%?"
    )
    for mark, gap in (".,", ",.")
}


def read_cells(path: Path, sheet: str | None, encoding: str) -> tuple[list[list[Cell]], str]:
    """Read the rows of a workbook or a delimited file, and give the delimiter if it has one."""
    if path.suffix.lower() in (".xlsx", ".xlsm"):
        return _read_workbook(path, sheet), ""
    if path.suffix.lower() in (".xls", ".ods", ".numbers"):
        raise ValueError(f"{path} is in a format that is not read. Save it as .xlsx or .csv.")
    text = read_text(path, encoding)

    def rows(delimiter: str) -> Iterable[list[Any]]:
        if delimiter == " ":
            return csv.reader(
                map(str.strip, io.StringIO(text)), delimiter=" ", skipinitialspace=True
            )
        return csv.reader(io.StringIO(text), delimiter=delimiter)

    def numbers_found(delimiter: str) -> int:
        try:
            return sum(is_number(cell) for row in islice(rows(delimiter), 30) for cell in row[:50])
        except csv.Error:  # The wrong delimiter makes one huge field of a wide row.
            return 0

    # csv.Sniffer is misled by a title line and by decimal commas.
    delimiter = max(_DELIMITERS, key=numbers_found)
    try:
        return list(rows(delimiter)), delimiter
    except csv.Error as error:
        raise ValueError(f"{path} is not a table: {error}. Look for an unclosed quote.") from None


def _read_workbook(path: Path, sheet: str | None) -> list[list[Cell]]:
    try:
        import openpyxl
    except ImportError as error:
        raise ImportError(
            "Workbooks need openpyxl, which comes with mixalot's extra 'excel'. Run pip install "
            "openpyxl, or save the sheet as .csv."
        ) from error
    try:
        book = openpyxl.load_workbook(path, data_only=True)
    except (zipfile.BadZipFile, KeyError):
        raise ValueError(f"{path} is not a workbook. If it is text, name it .csv.") from None
    sheets = {
        page.title: [[_from_workbook(value) for value in row] for row in page.values]
        for page in book.worksheets
    }
    tables = [name for name, rows in sheets.items() if any(any(map(is_number, r)) for r in rows)]
    if sheet is not None:
        one_of(sheet, "sheet", list(sheets))
    elif len(tables) > 1:
        raise ValueError(f"{path} has numbers on the sheets {tables}. Choose one with sheet=.")
    return sheets[sheet or next(iter(tables or sheets))]


def _from_workbook(value: Any) -> Cell:
    if isinstance(value, bool):
        return str(value).lower()  # Excel makes a Boolean of the word "true".
    if isinstance(value, int | float):
        return value
    return "" if value is None else str(value)


def is_blank(cell: Cell) -> bool:
    """Whether a cell looks empty."""
    return isinstance(cell, str) and not cell.strip()


def is_number(cell: Cell) -> bool:
    """Whether a cell is a number under either decimal mark. ``nan`` and ``inf`` are words."""
    return not isinstance(cell, str) or any(s.fullmatch(cell.strip()) for s in _SPELLINGS.values())


def number(cell: Cell, mark: str) -> Decimal | None:
    """Read a cell whose decimal mark is `mark`; None if it is no number so written.

    >>> number("1.234", mark=","), number("1.234", mark="."), number("1.23", mark=",")
    (Decimal('1234'), Decimal('1.234'), None)
    """
    if not isinstance(cell, str):
        return Decimal(str(cell))
    if (match := _SPELLINGS[mark].fullmatch(cell.strip())) is None:
        return None
    digits = match[0].replace(match["gap"], "") if match["gap"] else match[0]
    return Decimal(digits.replace(mark, ".").removesuffix("%"))
