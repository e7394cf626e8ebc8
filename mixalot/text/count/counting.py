"""From texts to a table of counts."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import chain
from typing import Any

import numpy as np
import pandas as pd

from mixalot.common.arguments import one_of, probability, whole_number
from mixalot.common.cautions import warn
from mixalot.common.counts import OTHER, Labels, Table, quoted
from mixalot.common.loops import tracked
from mixalot.common.places import Place, Places
from mixalot.core.arrays import Bools, Ints
from mixalot.core.limits import MAX_ARRAY_BYTES, check_memory
from mixalot.text.count.columns import Columns
from mixalot.text.count.features import FEATURES, Coder
from mixalot.text.count.tallies import PART, Tally
from mixalot.text.count.units import REMAINDERS, Unit, Units, units_by_heading, units_by_size
from mixalot.text.gutenberg import blank_gutenberg
from mixalot.text.labels import row_index

type Texts = pd.Series | Mapping[Any, str | Iterable[Any]] | Sequence[Any]

_BATCH_CHARACTERS = 1_000_000
_THREADS = 2  # The array work of one batch overlaps the Python of another. A third gains nothing.
_SURELY_SEEN = 50  # Where so many listed words are expected, chance does not give none.


def count(
    texts: Texts,
    words: int | Iterable[Any] | None = None,
    *,
    size: int | None = None,
    remainder: str = "keep",
    heading: str | re.Pattern[str] | None = None,
    feature: str = "words",
    ngram: int = 1,
    culling: float = 0,
    other: bool = False,
    strip_accents: bool = False,
    turkish: bool = False,
    fold: bool = True,
    progress: bool = True,
) -> pd.DataFrame:
    """Count words, or other features, in whole texts or in units of them.

    Parameters
    ----------
    texts : Series, mapping or list
        Each text is a string, or a sequence of your own tokens, such as lemmas or tags.
        Project Gutenberg's header and licence are not counted.
    words : list or int, optional
        The words to count, or how many of the most frequent, with ties in code-point order. By
        default, all. Entries are folded as the texts are, and those that fold alike share the
        column of the first. An entry of several words is a phrase, whose words count only there.
    size : int, optional
        Cut each text into consecutive units of this many running words, listed or not.
    remainder : {"keep", "join", "drop"}
        Whether the words left over make a short last unit, join the unit before, or are dropped.
    heading : str or compiled pattern, optional
        Cut each text where this regular expression matches, and leave the match out. ``^`` and
        ``$`` match at every line. Words before the first heading make a unit 0.
    feature : {"words", "characters", "letters", "word-lengths", "sentence-lengths"}
        What to count. Characters are those of the folded words, with one space between words;
        letters are the same without spaces and apostrophes.
    ngram : int
        Count overlapping runs of this many features, each in the unit where it starts.
    culling : float
        Keep only the words that occur in at least this share of the texts, from 0 to 1. The most
        frequent are chosen among those.
    other : bool
        Add a last column, ``"(other)"``, for all that is not listed. It is zero for a text that is
        plainly in another language.
    strip_accents : bool
        Remove accents and breathings from texts and word list alike.
    turkish : bool
        Whether the texts are Turkish or Azerbaijani, where I is the capital of ı.
    fold : bool
        False takes your own tokens exactly as spelt, for tags that differ only in case.
    progress : bool
        Show a bar if counting takes more than a moment.

    Returns
    -------
    DataFrame
        A row per text, in the order given, and a column per word. Units add the index level
        ``unit``, numbered from 1. A text with no listed word is named in a warning.
        The table remembers where each row lies in its text, so that results can quote the place.

    See Also
    --------
    tokenise : How words are found and folded.

    Examples
    --------
    >>> texts = {"mill": "Upon the hill, by the mill.", "ford": "By and by, the ford."}
    >>> count(texts, words=["upon", "by"]).to_dict("index")
    {'mill': {'upon': 1, 'by': 1}, 'ford': {'upon': 0, 'by': 2}}
    >>> count(texts, words=2, size=3).loc["mill"].to_dict("list")
    {'by': [0, 1], 'the': [1, 1]}
    """
    index, bodies = _checked_texts(texts)
    tokens = not isinstance(bodies[0], str)
    one_of(feature, "feature", FEATURES)
    check_memory(whole_number(ngram, "ngram") * PART, "the runs of one pass", "Lower ngram.")
    share = probability(culling, "culling")
    if tokens and (heading is not None or feature == "sentence-lengths"):
        raise ValueError("Headings and sentences are found in running text, not in tokens.")
    if not (tokens or fold):
        raise ValueError("fold=False is for your own tokens: pass each text as a list of them.")
    if not fold and (strip_accents or turkish):
        raise ValueError("fold=False keeps tokens as spelt: leave out strip_accents and turkish.")
    coder = Coder(feature, tokens, fold, strip_accents, turkish)
    cut = _cutter(coder, size, remainder, heading)
    columns = Columns(coder, ngram, words)
    other = other or columns.has_other

    whole, units = _tallied(list(_batches(bodies, coder.spelt)), cut, columns, progress)
    owner = np.repeat(np.arange(len(index)), [len(own) for own in units])
    text_of = owner[whole.rows]
    column, names = columns.choose(whole, text_of, len(index), share)
    k, listed = len(names), column < len(names)
    sums = np.bincount(2 * text_of + listed, whole.counts, 2 * len(index)).astype(np.int64)
    rest, found = sums[::2], sums[1::2]
    cut_up = np.array([len(own) > 0 for own in units])
    only_other = other & (found == 0) & (rest > 0) & ~_foreign(found, rest)
    _check_cells(len(owner), k + other)
    # A table too large for the budget fits it in cells of half the size.
    small = 8 * len(owner) * (k + other) > MAX_ARRAY_BYTES
    values = np.zeros((len(owner), k + other), dtype=np.int32 if small else np.int64)
    kept = np.flatnonzero(((found > 0) | only_other)[text_of] if other else listed)
    cells = whole.rows[kept] * (k + other) + column[kept]
    np.add.at(values.reshape(-1), cells, whole.counts[kept].astype(values.dtype))
    for rows, outcome in (
        (cut_up & ~only_other, "its counts are zero"),
        (only_other, f"all its words count as {OTHER!r}, which the models take for evidence"),
    ):
        Table("texts", found[rows, None], index[rows], None).warn_if_empty(outcome)
    if not cut_up.all():
        warn(f"Shorter than size={size}, and so left out: {quoted(index[~cut_up])}.")
    if heading is not None and any(missed := [own[-1].number == 0 for own in units]):
        warn(f"heading={heading!r} matches nowhere in {quoted(index[missed])}: left whole.")
    if size is not None or heading is not None:
        index = _with_units(index, owner, np.array([unit.number for unit in chain(*units)], int))
    labels = pd.Index([*names, OTHER] if other else names, name="word", tupleize_cols=False)
    counts = pd.DataFrame(values, index, labels, copy=False)
    pairs = zip(bodies, units, strict=True)
    Places.attach(counts, [Place.within(body, *unit[1:]) for body, own in pairs for unit in own])
    return counts


def _foreign(found: Ints, rest: Ints) -> Bools:
    """Which texts are too long to lack every listed word, even at the lowest rate of the others.

    Such a text is in another language. To lack a few rare markers is evidence like any other.
    """
    rates = found[found > 0] / (found + rest)[found > 0]
    return rest * min(rates, default=0.0) > _SURELY_SEEN


def _checked_texts(texts: Texts) -> tuple[Labels, list[Any]]:
    """The labels and the bodies of the texts, which are all strings or all tokens."""
    if isinstance(texts, pd.Series):
        index, bodies = texts.index, texts.tolist()
    elif isinstance(texts, Mapping):
        index, bodies = pd.Index(list(texts)), list(texts.values())
        outer = ["author"] if index.nlevels == 2 else [None] * (index.nlevels - 1)
        index = row_index(
            [index.get_level_values(i) for i in range(index.nlevels)], [*outer, "work"]
        )
    elif isinstance(texts, list | tuple | np.ndarray):
        index, bodies = pd.RangeIndex(len(texts), name="work"), list(texts)
    else:
        raise TypeError(
            f"texts must be a Series, mapping or list of texts, not a {type(texts).__name__}. For "
            "one text pass {'its name': text}; for a folder, mixalot.read_corpus(folder)."
        )
    if not bodies:
        raise ValueError("texts is empty. Check the selection that produced it.")
    for row, body in enumerate(bodies):
        if isinstance(body, bytes | Mapping) or not isinstance(body, Iterable):
            raise TypeError(
                f"Text {quoted([index[row]])} is a {type(body).__name__}. Pass a string or a list "
                "of tokens; drop missing texts with .dropna(), and read files with read_corpus."
            )
        if isinstance(body, str) != isinstance(bodies[0], str):
            raise TypeError(
                f"Of {quoted(index[[0, row]])}, one is a string and one is tokens. Words found in "
                "two ways are not comparable: pass every text in one form."
            )
    return index, [body if isinstance(body, str | list) else list(body) for body in bodies]


def _batches(texts: Iterable[Any], spelt: bool) -> Iterator[list[Any]]:
    """Hand out a long text alone, and short ones together, so that each pass is worth its cost."""
    batch, held = [], 0
    for text in texts:
        batch.append(blank_gutenberg(text) if isinstance(text, str) else text)
        # The working cells for a byte, or for a token of some five bytes.
        size = len(text.encode(errors="surrogatepass")) if isinstance(text, str) else 5 * len(text)
        check_memory(size * (3 if spelt else 1), "the arrays for one text", "Split it into parts.")
        held += len(text)
        if held >= _BATCH_CHARACTERS:
            yield batch
            batch, held = [], 0
    if batch:
        yield batch


def _tallied(
    batches: list[list[Any]],
    cut: Callable[[Sequence[Any]], Units],
    columns: Columns,
    progress: bool,
) -> tuple[Tally, list[list[Unit]]]:
    """Tally all the texts and list the units of each, stopping as soon as a limit is passed."""
    remedy = "Lower ngram=, raise size=, or count fewer texts at a time."

    def tally(batch: list[Any]) -> tuple[list[Tally], list[list[Unit]]]:
        symbols, rows, units = cut(batch)
        parts = []
        for part in columns.tally(symbols, rows):
            parts.append(part)
            sizes.append(sum(array.nbytes for array in part) // 8)
            check_memory(sum(sizes), "the running tallies", remedy)
        return parts, units

    tallies, units, n_rows = [], [], 0
    sizes: list[int] = []
    longest = max(len(batch[-1]) for batch in batches)
    with ThreadPoolExecutor(_THREADS) as pool:
        # Two huge texts at once would double the memory that the budget allows for.
        shared = len(batches) > 1 and longest < MAX_ARRAY_BYTES // 100
        done = pool.map(tally, batches, buffersize=2 * _THREADS) if shared else map(tally, batches)
        for parts, own in tracked(done, "Counting", progress, len(batches)):
            tallies += [part._replace(rows=part.rows + n_rows) for part in parts]
            units += own
            n_rows += sum(map(len, own))
            _check_cells(n_rows, columns.width())
    return Tally(*map(np.concatenate, zip(*tallies, strict=True))), units


def _check_cells(n_rows: int, k: int) -> None:
    check_memory(n_rows * k / 2, "the table of counts", "Pass fewer words=, or a larger size=.")


def _cutter(
    coder: Coder, size: int | None, remainder: str, heading: str | re.Pattern[str] | None
) -> Callable[[Sequence[Any]], Units]:
    """Choose how a text is cut into units."""
    if one_of(remainder, "remainder", REMAINDERS) and size is None:
        raise ValueError(f"remainder={remainder!r} is for units of one size. Pass size= too.")
    if heading is None:
        words = 2**62 if size is None else whole_number(size, "size")
        return partial(units_by_size, coder, size=words, remainder=remainder)
    if size is not None:
        raise ValueError("Pass size= or heading=, not both.")
    source, flags = (heading, 0) if isinstance(heading, str) else (heading.pattern, heading.flags)
    try:
        compiled = re.compile(unicodedata.normalize("NFC", source), flags | re.MULTILINE)
    except re.error as error:
        raise ValueError(f"heading={heading!r} is not a regular expression: {error}.") from None
    return partial(units_by_heading, coder, heading=compiled)


def _with_units(index: Labels, owner: Ints, units: Ints) -> Labels:
    """Add the level ``unit``. Without a level ``work``, the units would pass for one work's."""
    names = list(index.names)
    if "unit" in names or not index.is_unique:
        raise ValueError(
            "To be cut into units, each text needs a label of its own and no index level named "
            f"'unit'; got the levels {quoted(names)} and the labels {quoted(index)}."
        )
    if "work" not in names:
        names[-1] = "work"
    levels = [index.get_level_values(i)[owner] for i in range(index.nlevels)]
    return row_index([*levels, units], [*names, "unit"])
