"""Cutting texts into units, by size or at headings."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate, pairwise
from typing import Any, NamedTuple
from unicodedata import normalize

import numpy as np

from mixalot.core.arrays import Ints
from mixalot.text.count.features import Coder, Stream
from mixalot.text.count.tallies import END

REMAINDERS = ("keep", "join", "drop")


class Unit(NamedTuple):
    """A unit of one text."""

    number: int
    word: int  # How many running words come before it.
    start: int  # Its slice of the string, or of the list of tokens.
    stop: int


# The symbols of several texts, with `END` after each; the row of each symbol, counting through all
# the texts; and the units of each text.
type Units = tuple[Ints, Ints, list[list[Unit]]]


def units_by_size(coder: Coder, texts: Sequence[Any], size: int, remainder: str) -> Units:
    """Cut each text after every `size` running words."""
    stream = coder.read(texts)
    spans = list(pairwise(stream.edges.tolist()))
    cuts = np.concatenate([np.arange(first + size, last, size) for first, last in spans])
    offset = dict(zip(cuts.tolist(), stream.locate(cuts).tolist(), strict=True))
    units, kept, before = [], np.full(stream.edges[-1], True), 0
    for text, (first, last) in zip(texts, spans, strict=True):
        whole, rest = divmod(last - first, size)
        kept[last - rest : last] = remainder != "drop"
        number = max(whole + (remainder == "keep" and rest > 0), remainder != "drop")
        inner = [offset[word] - before for word in range(first + size, last, size)]
        start, stop = (0, len(text)) if coder.tokens else _trimmed(text, 0, len(text))
        edges = [start, *inner[: number - (remainder != "drop")], stop]
        units.append([Unit(i + 1, i * size, edges[i], edges[i + 1]) for i in range(number)])
        before += len(text)
    if remainder == "drop":
        kept = kept[stream.words]
        stream = stream._replace(symbols=stream.symbols[kept], words=stream.words[kept])
    return _placed(stream, stream.edges, units)


def units_by_heading(coder: Coder, texts: Sequence[str], heading: re.Pattern[str]) -> Units:
    """Cut each text at its headings. Unit 1 follows the first; words before it make a unit 0."""
    sections = [_sections(text, heading) for text in texts]
    stream = coder.read([t[a:b] for t, own in zip(texts, sections, strict=True) for a, b in own])
    borders, units = np.cumsum([0, *map(len, sections)]), []
    for spans, first in zip(sections, borders, strict=False):
        words = (stream.edges[first : first + len(spans)] - stream.edges[first]).tolist()
        no_preface = words[1:2] == [0]
        units.append([Unit(i, words[i], *spans[i]) for i in range(no_preface, len(spans))])
    return _placed(stream, stream.edges[borders], units)


def _sections(text: str, heading: re.Pattern[str]) -> list[tuple[int, int]]:
    # Neither the encoding of an accent nor a space at the end of a line may hide a heading.
    lines = (text + "\n").splitlines(keepends=True)
    tidy = [normalize("NFC", line).rstrip() for line in lines]
    starts = list(accumulate(map(len, lines), initial=0))
    tidy_starts = list(accumulate((len(line) + 1 for line in tidy), initial=0))

    def in_text(edge: int) -> int:
        n = bisect_right(tidy_starts, edge) - 1
        line, column = lines[n], edge - tidy_starts[n]
        reach = range(1, len(line))
        return starts[n] + bisect_right(
            reach, column, key=lambda i: len(normalize("NFC", line[:i]))
        )

    found = (in_text(edge) for match in heading.finditer("\n".join(tidy)) for edge in match.span())
    edges = [0, *found, len(text)]
    return [_trimmed(text, *span) for span in zip(edges[::2], edges[1::2], strict=True)]


def _trimmed(text: str, start: int, stop: int) -> tuple[int, int]:
    stop = start + len(kept := text[start:stop].rstrip())
    return stop - len(kept.lstrip()), stop


def _placed(stream: Stream, edges: Ints, units: list[list[Unit]]) -> Units:
    """Give each symbol its row. The texts start and end at the running words `edges`."""
    starts = [first + unit.word for first, own in zip(edges, units, strict=False) for unit in own]
    sizes = np.diff(stream.words.searchsorted(starts), append=len(stream.words))
    rows = np.repeat(np.arange(len(starts)), sizes)
    ends = stream.words.searchsorted(edges[1:])
    return np.insert(stream.symbols, ends, END), np.insert(rows, ends, 0), units
