"""From texts to a table of counts."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import chain
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from mixalot.common.arguments import one_of, whole_number
from mixalot.common.cautions import warn
from mixalot.common.counts import MAX_CELLS, Labels, Table, quoted
from mixalot.common.loops import tracked
from mixalot.core.arrays import Bools, Ints
from mixalot.core.limits import check_limit
from mixalot.text.count.columns import OTHER, Listed, MostFrequent
from mixalot.text.count.features import FEATURES, Coder
from mixalot.text.count.tallies import Tally
from mixalot.text.count.units import REMAINDERS, Units, units_by_heading, units_by_size
from mixalot.text.labels import row_index

Texts: TypeAlias = "pd.Series[Any] | Mapping[Any, str | Iterable[Any]] | Sequence[Any]"

MAX_NGRAM = 20
# In one text, in UTF-8. The second holds when characters or letters are counted.
MAX_TEXT_BYTES = 100_000_000
MAX_SPELT_BYTES = 40_000_000
MAX_TEXT_TOKENS = 25_000_000
MAX_TALLY_BYTES = 900_000_000

_BATCH_CHARACTERS = 200_000
_SURELY_SEEN = 50  # Where so many listed words are expected, chance does not give none.


def count(
    texts: Texts,
    words: int | Iterable[Any] | None = None,
    *,
    size: int | None = None,
    remainder: str = "keep",
    heading: "str | re.Pattern[str] | None" = None,
    feature: str = "words",
    ngram: int = 1,
    other: bool = False,
    strip_accents: bool = False,
    fold: bool = True,
    progress: bool = True,
) -> pd.DataFrame:
    """Count words, or other features, in whole texts or in units of them.

    Parameters
    ----------
    texts : Series, mapping or list
        Each text is a string, or a sequence of your own tokens, such as lemmas or tags.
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
    other : bool
        Add a last column, ``"(other)"``, for all that is not listed. It is zero for a text that is
        plainly in another language.
    strip_accents : bool
        Remove accents and breathings from texts and word list alike.
    fold : bool
        False takes your own tokens exactly as spelt, for tags that differ only in case.
    progress : bool
        Show a bar if counting takes more than a moment.

    Returns
    -------
    DataFrame
        A row per text, in the order given, and a column per word. Units add the index level
        ``unit``, numbered from 1. A text with no listed word is named in a warning.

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
    check_limit(whole_number(ngram, "ngram"), MAX_NGRAM, "features in a run", "Lower ngram.")
    if tokens and (heading is not None or feature == "sentence-lengths"):
        raise ValueError("Headings and sentences are found in running text, not in tokens.")
    if not (tokens or fold):
        raise ValueError("fold=False is for your own tokens: pass each text as a list of them.")
    coder = Coder(feature, tokens, fold, strip_accents)
    cut = _cutter(coder, size, remainder, heading)
    columns: Listed | MostFrequent
    if isinstance(words, Iterable):
        columns = Listed(coder, ngram, words)
        other = other or columns.has_other
    else:
        columns = MostFrequent(
            coder, ngram, None if words is None else whole_number(words, "words")
        )

    batches = _batches(tracked(bodies, "Counting", progress), coder.spelt)
    whole, units = _tallied(map(cut, batches), columns)
    column, names = columns.choose(whole)
    n_rows, k = sum(map(len, units)), len(names)
    _check_cells(n_rows, k)
    values = np.zeros((n_rows, k + 1), dtype=np.int64)
    np.add.at(values.reshape(-1), whole.rows * (k + 1) + column, whole.counts)

    owner = np.repeat(np.arange(len(index)), [len(labels) for labels in units])
    found, rest = (
        np.bincount(owner, n, len(index)).astype(np.int64)
        for n in (values[:, :k].sum(axis=1), values[:, k])
    )
    cut_up = np.array([len(labels) > 0 for labels in units])
    only_other = other & (found == 0) & (rest > 0) & ~_foreign(found, rest)
    values[((found == 0) & ~only_other)[owner]] = 0
    for rows, outcome in (
        (cut_up & ~only_other, "its counts are zero"),
        (only_other, f"all its words count as {OTHER!r}, which the models take for evidence"),
    ):
        Table("texts", found[rows, None], index[rows], None).warn_if_empty(outcome)
    if not cut_up.all():
        warn(f"Shorter than size={size}, and so left out: {quoted(index[~cut_up])}.")
    if heading is not None and any(missed := [labels == range(1) for labels in units]):
        warn(f"heading={heading!r} matches nowhere in {quoted(index[missed])}: left whole.")
    if size is not None or heading is not None:
        index = _with_units(index, owner, np.fromiter(chain(*units), dtype=np.int64))
    names = [*names, OTHER] if other else names
    return pd.DataFrame(
        values[:, : len(names)], index, pd.Index(names, name="word", tupleize_cols=False)
    )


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
        names = (
            ["author", "work"] if index.nlevels == 2 else [*[None] * (index.nlevels - 1), "work"]
        )
        index = row_index([index.get_level_values(i) for i in range(index.nlevels)], names)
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
    return index, bodies


def _batches(texts: Iterable[Any], spelt: bool) -> Iterator[list[Any]]:
    """Hand out a long text alone, and short ones together, so that each pass is worth its cost."""
    batch, held = [], 0
    for text in texts:
        batch.append(text if isinstance(text, str) else list(text))
        _check_length(batch[-1], spelt)
        held += len(batch[-1])
        if held >= _BATCH_CHARACTERS:
            yield batch
            batch, held = [], 0
    if batch:
        yield batch


def _check_length(text: str | list[Any], spelt: bool) -> None:
    remedy = "Split it into parts."
    if isinstance(text, list):
        limit = MAX_TEXT_TOKENS // 5 if spelt else MAX_TEXT_TOKENS  # Some five characters a token.
        check_limit(len(text), limit, "tokens in one text", remedy)
    else:
        limit = MAX_SPELT_BYTES if spelt else MAX_TEXT_BYTES
        check_limit(len(text.encode(errors="surrogatepass")), limit, "bytes in one text", remedy)


def _tallied(batches: Iterable[Units], columns: Listed | MostFrequent) -> tuple[Tally, list[range]]:
    """Tally all the texts and list the units of each, stopping as soon as a limit is passed."""
    tallies, units, n_rows, held = [], [], 0, 0
    for symbols, rows, labels in batches:
        rows += n_rows
        units += labels
        n_rows += sum(map(len, labels))
        _check_cells(n_rows, columns.width())
        for part in columns.tally(symbols, rows):
            tallies.append(part)
            held += sum(array.nbytes for array in part)
            remedy = "Lower ngram=, raise size=, or count fewer texts at a time."
            check_limit(held, MAX_TALLY_BYTES, "bytes of running tallies", remedy)
    return Tally(*map(np.concatenate, zip(*tallies, strict=True))), units


def _check_cells(n_rows: int, k: int) -> None:
    check_limit(n_rows * k, MAX_CELLS, "cells of counts", "Pass fewer words=, or a larger size=.")


def _cutter(
    coder: Coder, size: int | None, remainder: str, heading: "str | re.Pattern[str] | None"
) -> Callable[[Sequence[Any]], Units]:
    """Choose how a text is cut into units."""
    one_of(remainder, "remainder", REMAINDERS)
    if heading is None:
        if size is None:
            return partial(units_by_size, coder, size=2**62, remainder="keep")
        return partial(units_by_size, coder, size=whole_number(size, "size"), remainder=remainder)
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
