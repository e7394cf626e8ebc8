"""The columns of a count table: the entries of a word list, or the most frequent features."""

from collections.abc import Iterable, Iterator, Set
from typing import Any

import numpy as np
import pandas as pd

from mixalot.common.arguments import whole_number
from mixalot.common.counts import OTHER, quoted
from mixalot.core.arrays import Floats, Ints, Rows
from mixalot.text.count.features import Coder
from mixalot.text.count.tallies import Tally, join_phrases, number_rows, tally


class Columns:
    """Tallies the texts as they come, and then chooses a column for every entry of the tallies."""

    def __init__(self, coder: Coder, ngram: int, words: int | Iterable[Any] | None) -> None:
        if isinstance(words, str | bytes):
            raise TypeError(
                f"words={words!r} must be a list of words or a number. For a file of words, "
                "pass mixalot.wordlists.read(path)."
            )
        self.coder, self.ngram = coder, ngram
        self.listed, self.has_other, self.most = {}, False, 2**62
        if isinstance(words, Iterable):
            given = sorted(words) if isinstance(words, Set) else list(words)
            self.has_other = OTHER in map(str, given)  # The columns of an earlier table.
            self.listed = _entries(coder, ngram, [word for word in given if str(word) != OTHER])
        elif words is not None:
            self.most = whole_number(words, "words")
        self.phrases = {gram: coder.numbers[gram] for gram in self.listed if len(gram) > ngram}
        self.known = len(coder.numbers)

    def width(self) -> int:
        """The number of columns that the texts read so far call for."""
        return len(self.listed) or min(self.coder.n_symbols, self.most)

    def tally(self, symbols: Ints, rows: Ints) -> Iterator[Tally]:
        """Count some texts."""
        if self.phrases:
            symbols, rows = join_phrases(symbols, rows, self.phrases)
        # Unlisted symbols need not be told apart.
        return tally(np.minimum(symbols, self.known) if self.listed else symbols, rows, self.ngram)

    def choose(self, whole: Tally, texts: Ints, n: int, share: float) -> tuple[Ints, list[Any]]:
        """Give the column of each entry, and their labels. The one past the last is for the rest.

        The entries come from these `texts`, of `n` in all. A feature must be in `share` of them.
        """
        if not (self.listed or len(whole.grams)):
            raise ValueError("The texts hold nothing to count. Check for empty files.")
        # The listed features come first, and so are numbered in the order of the list.
        first = [[self.phrases[gram]] if gram in self.phrases else gram for gram in self.listed]
        codes, examples = number_rows(list((np.r_[first, whole.grams] if first else whole.grams).T))
        codes, spread = codes[len(first) :], np.full(len(examples), True)
        if share:
            users = np.bincount(pd.unique(codes * n + texts) // n, minlength=len(examples))
            spread = users / n >= share
        if self.listed:
            labels = {code: word for code, word in enumerate(self.listed.values()) if spread[code]}
        else:
            labels = self._commonest(
                whole.grams[examples], np.bincount(codes, whole.counts) * spread
            )
        if not labels:
            raise ValueError("No word occurs in so many of the texts. Lower culling=.")
        columns = np.full(len(examples), len(labels))
        columns[list(labels)] = np.arange(len(labels))
        return columns[codes], list(labels.values())

    def _commonest(self, grams: Rows, totals: Floats) -> dict[int, Any]:
        """Label the commonest `grams` by their positions: in rank order, or lengths by size."""
        k = min(self.most, int(np.count_nonzero(totals)))
        running = np.flatnonzero(totals >= max(np.partition(totals, -k)[-k], 1))
        labels: list[Any] = self.coder.labels(grams[running])
        if lengths := self.ngram == 1 and self.coder.feature.endswith("lengths"):
            labels = [int(label) for label in labels]
        chosen = sorted(zip((-totals[running]).tolist(), labels, running.tolist(), strict=True))[:k]
        if lengths:
            chosen.sort(key=lambda entry: entry[1])
        return {code: label for _, label, code in chosen}


def _entries(coder: Coder, ngram: int, words: list[Any]) -> dict[tuple[int, ...], Any]:
    """The user's own spelling of each run of symbols in a word list."""
    if not words:
        raise ValueError("words is empty. Pass a list of words, or how many to take.")
    entries: dict[tuple[int, ...], Any] = {}
    unfit, phrased = [], ngram == 1 and coder.feature == "words"
    for word in words:
        gram = coder.parse(word, ngram)
        entries.setdefault(gram, word)
        if not (len(gram) == ngram or (phrased and gram)):
            unfit.append(word)
    if unfit:
        raise ValueError(
            f"words has entries that cannot occur with feature={coder.feature!r} and "
            f"ngram={ngram}: {quoted(unfit)}. Remove them. There are no wildcards, and "
            "digits and punctuation are counted only among your own tokens."
        )
    return entries
