"""Cutting a text into units, by size or at headings."""

import re
from typing import Any

import numpy as np

from mixalot.core.arrays import Ints
from mixalot.text.features import Coder

REMAINDERS = ("keep", "join", "drop")


def units_by_size(coder: Coder, text: Any, size: int, remainder: str) -> tuple[Ints, Ints, range]:
    """Give the symbols of `text`, the unit of each from 0, and the labels of the units."""
    symbols, places, length = coder.read(text)
    whole, rest = divmod(length, size)
    number = max(whole + (remainder == "keep" and rest > 0), remainder != "drop")
    if remainder == "drop":
        end = np.searchsorted(places, whole * size)
        symbols, places = symbols[:end], places[:end]
    return symbols, np.minimum(places // size, number - 1), range(1, number + 1)


def sections(text: str, heading: "re.Pattern[str]") -> list[str]:
    """Split `text` at each heading. The first part is what precedes them all."""
    text = text.replace("\r\n", "\n")  # Or $ would not match at the end of a line.
    edges = [0, *(edge for match in heading.finditer(text) for edge in match.span()), len(text)]
    return [text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True)]


def units_by_heading(
    coder: Coder, text: str, heading: "re.Pattern[str]"
) -> tuple[Ints, Ints, range]:
    """As `units_by_size`. Unit 1 follows the first heading; words before it make a unit 0."""
    parts = [coder.read(section).symbols for section in sections(text, heading)]
    first = int(len(parts) > 1 and not len(parts[0]))
    units = np.repeat(np.arange(len(parts)) - first, [len(part) for part in parts])
    return np.concatenate(parts), units, range(first, len(parts))
