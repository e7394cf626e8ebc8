"""Cutting texts into units, by size or at headings."""

import re
import unicodedata
from collections.abc import Sequence
from itertools import chain, pairwise
from typing import Any, NamedTuple

import numpy as np

from mixalot.core.arrays import Ints
from mixalot.text.count.features import Coder, Stream
from mixalot.text.count.tallies import END

REMAINDERS = ("keep", "join", "drop")


class Units(NamedTuple):
    """The symbols of several texts, with `END` after each."""

    symbols: Ints
    rows: Ints  # The unit of each symbol, counting through all the texts.
    labels: list[range]  # Of each text's units.


def units_by_size(coder: Coder, texts: Sequence[Any], size: int, remainder: str) -> Units:
    """Cut each text after every `size` running words."""
    stream = coder.read(texts)
    starts: list[int] = []
    labels, kept = [], np.full(stream.edges[-1], True)
    for start, end in pairwise(stream.edges.tolist()):
        whole, rest = divmod(end - start, size)
        if remainder == "drop":
            kept[end - rest : end] = False
        number = max(whole + (remainder == "keep" and rest > 0), remainder != "drop")
        starts += range(start, start + number * size, size)
        labels.append(range(1, number + 1))
    if remainder == "drop":
        kept = kept[stream.places]
        stream = Stream(stream.symbols[kept], stream.places[kept], stream.edges)
    return _units(stream, starts, stream.edges[1:], labels)


def units_by_heading(coder: Coder, texts: Sequence[str], heading: "re.Pattern[str]") -> Units:
    """Cut each text at its headings. Unit 1 follows the first; words before it make a unit 0."""
    sections = [_sections(text, heading) for text in texts]
    stream = coder.read(list(chain.from_iterable(sections)))
    borders = np.cumsum([0, *map(len, sections)])
    starts, labels = [], []
    for first, last in pairwise(borders.tolist()):
        no_preface = last - first > 1 and stream.edges[first] == stream.edges[first + 1]
        starts += stream.edges[first + no_preface : last].tolist()
        labels.append(range(int(no_preface), last - first))
    return _units(stream, starts, stream.edges[borders[1:]], labels)


def _sections(text: str, heading: "re.Pattern[str]") -> list[str]:
    # What cannot be seen at the end of a line must not keep $ from matching there.
    lines = unicodedata.normalize("NFC", text + "\n").splitlines()
    text = "\n".join([line.rstrip() for line in lines])
    edges = [0, *(edge for match in heading.finditer(text) for edge in match.span()), len(text)]
    return [text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True)]


def _units(stream: Stream, starts: list[int], text_ends: Ints, labels: list[range]) -> Units:
    """Place each symbol, given the running words at which the units start and the texts end."""
    sizes = np.diff(stream.places.searchsorted(starts), append=len(stream.places))
    rows = np.repeat(np.arange(len(starts)), sizes)
    ends = stream.places.searchsorted(text_ends)
    return Units(np.insert(stream.symbols, ends, END), np.insert(rows, ends, 0), labels)
