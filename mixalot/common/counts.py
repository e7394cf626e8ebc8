"""Count tables: checked and aligned once, where they enter."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from numbers import Real
from typing import Any, NoReturn, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
lazy from scipy.sparse import csr_array, sparray, spmatrix

from mixalot.common.cautions import warn
from mixalot.common.places import Places
from mixalot.common.results import counted
from mixalot.core.arrays import Bools, Ints, Matrix
from mixalot.core.limits import check_limit, check_memory

type Counts = pd.DataFrame | pd.Series | Mapping[Any, int] | ArrayLike | sparray | spmatrix
type Labels = pd.Index

_CELLS_A_WORD = 64  # What a model holds for each word, even of a sparse table.
# Far above any corpus, and low enough that every sum of counts is exact in a float.
MAX_TOKENS = 10**15
# Index levels that divide a work.
PARTS = ("unit", "chapter", "verse", "act", "scene")
OTHER = "(other)"  # The column for all the words that are not listed.


@dataclass(frozen=True, eq=False)
class Table:
    """A private, checked copy of the user's counts: a row per text and a column per word."""

    name: str  # The argument it came from, for messages.
    matrix: Matrix
    rows: Labels
    words: Labels | None  # None if the input had no labels.
    recorded: Places | None = field(default=None, repr=False)

    @property
    def columns(self) -> Labels:
        """The words, or their positions if they have no labels."""
        return pd.RangeIndex(self.matrix.shape[1]) if self.words is None else self.words

    @cached_property
    def values(self) -> Ints:
        """The counts as a dense array."""
        if isinstance(self.matrix, np.ndarray):
            return self.matrix
        _check_cells(self.matrix.shape, self.name)
        return self.matrix.toarray()

    @cached_property
    def tokens(self) -> Ints:
        """The number of tokens in each row."""
        return np.asarray(self.matrix.sum(axis=1))

    @cached_property
    def totals(self) -> Ints:
        """The count of each word in all the rows."""
        return np.asarray(self.matrix.sum(axis=0))

    @cached_property
    def places(self) -> pd.DataFrame | None:
        """Where each row lies in its text, if every one is still a row that `count` made.

        ``word`` is the number of running words before it, ``text[start:stop]`` is the row's text,
        and ``opening`` its first words.
        """
        return self.recorded.of(self.values, self.rows, self.columns) if self.recorded else None

    def take_words(self, positions: Ints) -> Self:
        """Keep the columns at `positions`, in that order."""
        return replace(self, matrix=self.matrix[:, positions], words=self.columns[positions])

    def take_rows(self, kept: Bools) -> Self:
        """Keep the marked rows."""
        return replace(self, matrix=self.values[kept], rows=self.rows[kept])

    def aligned(self, words: Labels | None, size: int, owner: str) -> Self:
        """Put the columns in the order of the `size` `words` that `owner` has."""
        order = word_order(self.words, self.matrix.shape[1], self.name, words, size, owner)
        if order is not None:
            return self.take_words(order)
        return replace(self, words=words) if self.words is None else self

    def works(self) -> tuple[Ints, Labels]:
        """Number the rows by the work they belong to, and name the works.

        A work is a value of the index level ``work``, within the levels before it (two authors
        may each have an "Essays"). Units with no ``work`` level are the parts of one work.
        Otherwise the level just before a last ``chapter``, ``scene`` or the like holds the works,
        and failing that each row is one.
        """
        levels = [str(name).lower() for name in self.rows.names]
        wholes = [i for i, name in enumerate(levels) if name not in PARTS]
        if wholes and levels[-1] in PARTS and not {"work", "unit"} & set(levels):
            levels[wholes[-1]] = "work"
        if "work" in levels:
            after = range(levels.index("work") + 1, len(levels))
            rows: Any = self.rows
            keys = rows.droplevel([i for i in after if levels[i] != "author"])
            codes, works = keys.factorize(use_na_sentinel=False)
            return codes.astype(np.int64), works.set_names(keys.names)
        if "unit" in levels:
            return np.zeros(len(self.rows), dtype=np.int64), pd.Index([0], name="work")
        return np.arange(len(self.rows)), self.rows

    def by_work(self) -> Self:
        """Add up the rows of each work."""
        codes, works = self.works()
        totals = np.zeros((len(works), self.matrix.shape[1]), dtype=np.int64)
        np.add.at(totals, codes, self.values)
        return replace(self, matrix=totals, rows=works)

    def warn_if_empty(self, consequence: str) -> Bools:
        """Name the rows that hold no listed word in a warning, and return their mask."""
        empty: Bools = self.tokens == 0
        if empty.any():
            warn(_nothing_in(quoted(self.rows[empty]), consequence))
        return empty

    def refuse_if_empty(self, consequence: str) -> None:
        """Raise an error, with any labels of the rows, if none of them holds a listed word."""
        if note := self.note_if_empty(consequence):
            raise ValueError(note)

    def note_if_empty(self, consequence: str) -> str:
        """Say so, with any labels of the rows, if none of them holds a listed word; else ``""``."""
        if not self.matrix.max() == self.matrix.min() == 0:
            return ""
        labels = "" if isinstance(self.rows, pd.RangeIndex) else f" ({quoted(self.rows, 3)})"
        return _nothing_in(self.name + labels, consequence)


def as_table(counts: Counts, name: str) -> Table:
    """Check and copy a table of counts. One text becomes a table of one row."""
    sparse = hasattr(type(counts), "tocsr")  # Importing scipy.sparse to ask would be slow.
    if isinstance(counts, Mapping) and not sparse:
        counts = _from_mapping(counts)
    elif not isinstance(counts, pd.DataFrame | pd.Series):
        counts = _from_other_library(counts, name)
    rows = words = None
    raw: Any
    if isinstance(counts, pd.DataFrame):
        _check_cells(counts.shape, name)
        _check_first_word(counts, name)
        raw, rows, words = counts.to_numpy(), counts.index, counts.columns
    elif isinstance(counts, pd.Series):
        raw, words = counts.to_numpy(), counts.index
        rows = None if counts.name is None else pd.Index([counts.name], tupleize_cols=False)
    elif sparse:
        raw = _as_sparse(counts, name)
    else:
        raw = _as_array(counts, name)
    if raw.ndim == 1:
        raw = raw.reshape(1, raw.shape[0])
    if raw.ndim != 2:
        raise ValueError(
            f"{name} must be counts, a row per text and a column per word, not this "
            f"{type(counts).__name__}. Pass a table, such as mixalot.count makes."
        )
    if 0 in raw.shape:
        missing = "texts" if raw.shape[0] == 0 else "words"
        raise ValueError(f"{name} has no {missing}. Check the selection that produced it.")
    what = f"the arrays for the {raw.shape[1]:,} words of {name}"
    check_memory(raw.shape[1] * _CELLS_A_WORD, what, "Keep the most frequent words.")
    rows = pd.RangeIndex(raw.shape[0]) if rows is None else rows
    places = getattr(counts, "attrs", {}).get("places")
    places = places if isinstance(places, Places) else None
    table = Table(name, raw, rows, checked_words(words, name), places)
    if isinstance(raw, np.ndarray):
        _check_cells(raw.shape, name)
        return replace(table, matrix=_whole_numbers(raw, table))
    raw.data = _whole_numbers(raw.data, table)
    raw.sum_duplicates()
    return table


def as_text(counts: Counts, name: str = "text") -> Table:
    """Check and copy the counts of one text, as a table of one row."""
    table = as_table(counts, name)
    if len(table.rows) != 1:
        raise ValueError(
            f"{name} has {len(table.rows)} rows, where one text is needed. Pick one with .loc, "
            "or add up the parts of a text with .sum()."
        )
    return table


def as_tables(tables: Mapping[Any, Counts], name: str) -> dict[Any, Table]:
    """Check a table for each hand, and put the columns of all in one order."""
    if not isinstance(tables, Mapping) or not tables:
        raise TypeError(
            f"{name} must map each hand's name to its counts, as in {{'Hamilton': h, "
            f"'Madison': m}}; got {type(tables).__name__}."
        )
    checked = [as_table(counts, f"{name}[{hand!r}]") for hand, counts in tables.items()]
    return dict(zip(tables, in_one_order(*checked), strict=True))


def in_one_order(*tables: Table) -> list[Table]:
    """Give all the `tables` the words, and their order, of the first that has labels."""
    lead = max(tables, key=lambda table: table.words is not None)
    return [table.aligned(lead.words, len(lead.columns), lead.name) for table in tables]


def row_labelled(label: Any, rows: Labels, name: str) -> int:
    """Find the one row that has the whole `label`, which was given as the argument `name`."""
    found = [i for i, row in enumerate(rows) if row == label]
    if len(found) != 1:
        raise ValueError(
            f"{name}={label!r} labels {counted(len(found), 'unit')}, where one is needed. Pass a "
            f"whole label of the table's index, such as {quoted(rows[:1])}."
        )
    return found[0]


def checked_words(words: Labels | None, name: str) -> Labels | None:
    """Refuse duplicate labels. Pandas' default numbering counts as no labels."""
    if words is None or (isinstance(words, pd.RangeIndex) and (words.start, words.step) == (0, 1)):
        return None
    if not words.is_unique:
        raise ValueError(
            f"{name} has duplicate words: {quoted(words[words.duplicated()].unique())}. Add up "
            "or drop the repeats, so that each word appears once."
        )
    return words


def word_order(
    words: Labels | None, size: int, name: str, wanted: Labels | None, k: int, owner: str
) -> Ints | None:
    """Find where each of the `k` `wanted` words stands in `words`; None if they already agree."""
    if words is None or wanted is None:
        if size != k:
            raise ValueError(
                f"{name} has {size} words and {owner} has {k}. Count both with the same word list."
            )
        # Labels that are the positions in another order, as after sorting, still name them.
        given, positions = wanted if words is None else words, pd.RangeIndex(k)
        if given is None or given.dtype.kind not in "iu" or not positions.isin(given).all():
            return None
        words, wanted = (positions if side is None else side for side in (words, wanted))
    if words.equals(wanted):
        return None
    order = words.get_indexer(wanted)
    if size == k and (order >= 0).all():
        return order.astype(np.int64)
    sides = ((name, words[~words.isin(wanted)]), (owner, wanted[order < 0]))
    extras = "; ".join(f"only {side} has {quoted(extra)}" for side, extra in sides if len(extra))
    raise ValueError(f"The words do not match: {extras}. Count both with the same word list.")


def quoted(labels: Iterable[Any], most: int = 8) -> str:
    """List `labels` for a message, the first `most` of them by name."""
    names = [repr(_native(label)).partition("\n")[0][:100] for label in labels]
    rest = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(names[:most]) + rest


def _nothing_in(texts: str, consequence: str) -> str:
    return (
        f"No listed word occurs in {texts}: {consequence}. Check for an empty file, or a language "
        "that the word list does not cover."
    )


def _native(label: Any) -> Any:
    if isinstance(label, tuple):
        return tuple(map(_native, label))
    return label.item() if isinstance(label, np.generic) else label


def _from_mapping(counts: Mapping[Any, Any]) -> pd.DataFrame | pd.Series:
    """Read ``{word: count}`` as one text, and ``{name: text}`` as a table."""
    if counts and all(isinstance(text, pd.Series | Mapping) for text in counts.values()):
        return pd.DataFrame(
            [dict(text.items()) for text in counts.values()], pd.Index(counts.keys())
        )
    return pd.Series(counts)


def _from_other_library(counts: Any, name: str) -> Any:
    """Convert a table of Polars, Arrow or the like. Having no index, it keeps labels in columns."""
    if not hasattr(counts, "to_pandas"):
        if hasattr(type(counts), "columns") or (
            isinstance(counts, np.ndarray) and counts.dtype.names
        ):
            raise TypeError(
                f"{name} is a {type(counts).__name__}, whose words would be matched by position. "
                "Make it a pandas DataFrame first, as with .collect() or .compute()."
            )
        return counts
    frame = counts.to_pandas()
    if not isinstance(frame, pd.DataFrame) or not isinstance(frame.index, pd.RangeIndex):
        return frame
    labels = [column for column, dtype in frame.dtypes.items() if dtype.kind == "O"]
    if labels != list(frame.columns[: len(labels)]):
        return frame  # Text among the counts is a fault, which is named later.
    if "work" in labels and list(frame.columns[len(labels) :][:1]) == ["unit"]:
        labels.append("unit")
    return frame.set_index(labels) if labels else frame


def _as_sparse(counts: Any, name: str) -> Any:
    _check_cells((counts.shape[0], 1), name)  # Even an empty row takes a cell.
    return csr_array(counts, copy=True)


def _as_array(counts: Any, name: str) -> NDArray[Any]:
    if np.ma.is_masked(counts):
        raise ValueError(f"{name} has missing (masked) counts. If they mean zero, use .filled(0).")
    if not isinstance(counts, list | tuple):
        return np.asarray(counts)
    if any(isinstance(row, pd.Series | Mapping) for row in counts):
        raise ValueError(
            f"{name} is a list of labelled texts, whose words would be matched by position. Make "
            "it one table with pandas.DataFrame(...)."
        )
    if len({np.shape(row) for row in counts if not np.isscalar(row)} - {()}) > 1:
        raise ValueError(f"The rows of {name} differ in length. Use one word list.")
    return np.asarray(counts, dtype=object)  # So that a True among integers is seen.


def _check_first_word(counts: pd.DataFrame, name: str) -> None:
    """Refuse the row numbers that ``reset_index`` and ``read_csv`` leave among the words."""
    n, first = len(counts), next(iter(counts.columns[:1]), None)
    labels = (*PARTS, "work", "index", "id", "unnamed: 0")
    suspect = n >= 5 and isinstance(counts.index, pd.RangeIndex) and str(first).lower() in labels
    if suspect and counts.iloc[:, 0].dropna().tolist() in ([*range(n)], [*range(1, n + 1)]):
        raise ValueError(
            f"The column {first!r} of {name} numbers the rows, and would be counted as a word. "
            f"Move it to the index with .set_index({first!r})."
        )


def _check_cells(shape: tuple[int, ...], name: str) -> None:
    remedy = "Keep fewer words, or work through the texts in batches."
    check_memory(shape[0] * shape[1], name, remedy)


def _whole_numbers(cells: NDArray[Any], table: Table) -> Ints:
    """Convert the `cells` of an unchecked `table`, or name the first that is not a count."""

    def refuse(bad: Bools, problem: str, remedy: str) -> NoReturn:
        first = int(bad.argmax())
        if isinstance(table.matrix, np.ndarray):
            row, column = divmod(first, table.matrix.shape[1])
        else:
            row, column = (int(axis[first]) for axis in table.matrix.tocoo().coords)
        place = f" in row {quoted([table.rows[row]])}" if len(table.rows) > 1 else ""
        raise ValueError(
            f"{table.name} has {problem}: {quoted([cells.flat[first]])} for word "
            f"{quoted([table.columns[column]])}{place}. {remedy}"
        )

    if cells.dtype.kind not in "iu" and (missing := pd.isna(cells)).any():
        refuse(missing, "a missing count", "If missing means zero, use .fillna(0).")
    if cells.dtype.kind not in "iuf":
        kinds = list(map(type, cells.flat))
        for kind in set(kinds):
            found = np.array([k is kind for k in kinds])
            if issubclass(kind, bool | np.bool_):
                refuse(found, "a boolean for a count", "Pass how often each word occurs.")
            if not issubclass(kind, Real):
                remedy = "Move labels to the index; turn texts into counts with mixalot.count."
                refuse(found, f"a {kind.__name__} where a count belongs", remedy)
        cells = np.clip(cells, -1e300, 1e300).astype(float)
    if cells.size and cells.min() < 0:
        refuse(cells < 0, "a negative count", "Pass raw counts, not differences or z-scores.")
    if cells.dtype.kind == "f" and (fractional := cells != np.floor(cells)).any():
        remedy = (
            "Counts are whole numbers. Percentages, proportions and rates hide how long a text "
            "is, which the evidence depends on: pass the raw counts."
        )
        refuse(fractional, "a fractional count", remedy)
    check_limit(
        cells.sum(dtype=float), MAX_TOKENS, f"tokens in {table.name}", "Check that they are counts."
    )
    return np.array(cells, dtype=np.int64, order="C")
