"""The two ways to choose the columns of a count table: by a list, or by frequency.

Each tallies the texts as they come, and then chooses a column for every entry of the tallies,
among the features that are `spread` widely enough. The column past the last is for the rest.
"""

from collections.abc import Callable, Iterable, Iterator, Set
from typing import Any

import numpy as np

from mixalot.common.counts import OTHER, quoted
from mixalot.core.arrays import Bools, Ints
from mixalot.text.count.features import Coder
from mixalot.text.count.tallies import Tally, join_phrases, number_rows, tally

# Given the feature of each entry and the number of features, tells which survive culling.
type Spread = Callable[[Ints, int], Bools]


class Listed:
    """A column for each entry of a word list, under the user's own spelling."""

    def __init__(self, coder: Coder, ngram: int, words: Iterable[Any]) -> None:
        if isinstance(words, str | bytes):
            raise TypeError(
                f"words={words!r} must be a list of words or a number. For a file of words, "
                "pass mixalot.wordlists.read(path)."
            )
        entries: dict[tuple[int, ...], Any] = {}
        unfit = []
        phrased = ngram == 1 and coder.feature == "words"
        given = sorted(words) if isinstance(words, Set) else list(words)
        listed = [word for word in given if str(word) != OTHER]
        self.has_other = len(listed) < len(given)  # The columns of an earlier table.
        for word in listed:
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
        if not entries:
            raise ValueError("words is empty. Pass a list of words, or how many to take.")
        self.ngram, self.names = ngram, list(entries.values())
        phrases = [gram for gram in entries if len(gram) > ngram]
        self.phrases = {phrase: coder.numbers[phrase] for phrase in phrases}
        self.known = len(coder.numbers)
        self.grams = np.array([(self.phrases[g],) if g in self.phrases else g for g in entries])

    def width(self) -> int:
        """The number of columns."""
        return len(self.names)

    def tally(self, symbols: Ints, rows: Ints) -> Iterator[Tally]:
        """Count some texts."""
        if self.phrases:
            symbols, rows = join_phrases(symbols, rows, self.phrases)
        # Unlisted symbols need not be told apart.
        return tally(np.minimum(symbols, self.known), rows, self.ngram)

    def choose(self, whole: Tally, spread: Spread) -> tuple[Ints, list[Any]]:
        """Give the column of each entry, and the labels of the columns."""
        k = len(self.names)
        codes = np.minimum(number_rows(list(np.concatenate([self.grams, whole.grams]).T))[0][k:], k)
        kept = np.flatnonzero(spread(codes, k + 1)[:k])
        return _columns(kept, k + 1)[codes], [self.names[i] for i in kept]


class MostFrequent:
    """A column for each of the `most` commonest features, or for all."""

    def __init__(self, coder: Coder, ngram: int, most: int | None) -> None:
        self.coder, self.ngram, self.most = coder, ngram, most

    def width(self) -> int:
        """The number of columns that the texts read so far call for."""
        return min(self.coder.n_symbols, self.most or self.coder.n_symbols)

    def tally(self, symbols: Ints, rows: Ints) -> Iterator[Tally]:
        """Count some texts."""
        return tally(symbols, rows, self.ngram)

    def choose(self, whole: Tally, spread: Spread) -> tuple[Ints, list[Any]]:
        """Give the column of each entry, and the labels of the columns."""
        codes, examples = number_rows(list(whole.grams.T))
        if not len(codes):
            raise ValueError("The texts hold nothing to count. Check for empty files.")
        totals = np.bincount(codes, whole.counts) * spread(codes, len(examples))
        k = min(self.most or len(totals), int(np.count_nonzero(totals)))
        running = np.flatnonzero(totals >= max(np.partition(totals, -k)[-k], 1))
        labels: list[Any] = self.coder.labels(whole.grams[examples[running]])
        lengths = self.ngram == 1 and self.coder.feature.endswith("lengths")
        if lengths:
            labels = [int(label) for label in labels]
        chosen = sorted(zip((-totals[running]).tolist(), labels, running.tolist(), strict=True))[:k]
        if lengths:
            chosen.sort(key=lambda entry: entry[1])
        columns = _columns(np.array([code for _, _, code in chosen], dtype=int), len(totals))
        return columns[codes], [label for _, label, _ in chosen]


def _columns(chosen: Ints, n_features: int) -> Ints:
    if not len(chosen):
        raise ValueError("No word occurs in so many of the texts. Lower culling=.")
    columns = np.full(n_features, len(chosen))
    columns[chosen] = np.arange(len(chosen))
    return columns
