"""A text as an array of numbered symbols: its words, its characters, or their lengths."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from itertools import chain, count, pairwise
from numbers import Integral
from threading import Lock
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from mixalot.core.arrays import Ints, Rows
from mixalot.text.count.splitting import Pieces, pieces_of, runs
from mixalot.text.count.tokens import UNSPACED, fold, mend, pattern, tokenise, tokenise_each
from mixalot.text.labels import from_stylo

FEATURES = ("words", "characters", "letters", "word-lengths", "sentence-lengths")

_SENTENCE_END = (
    r"[\p{Sentence_Terminal}…׃;\u037e]"
    r"(?<!\b(?:[\p{Lu}--I]|Mrs?|Ms|Dr|St|Mme|Mlle)\.)(?<![^\p{Greek}\p{M}];)"
    r"(?:(?<=[。！？।॥])|[\p{Pe}\p{Pf}\p{Pi}\"'_]*\s++(?!\p{Ll}(?<!\p{Greek})))"
)
# One of these follows every word that is spelt out. A joint, in unspaced script, is never counted.
_JOINT = 2  # A space is 1.
_REMEMBERED_SYMBOLS = 4_000_000  # Lines of unspaced script never come again, and would pile up.


class Stream(NamedTuple):
    """The symbols of several texts, in order."""

    symbols: Ints
    words: Ints  # The running word in which each symbol starts.
    edges: Ints  # The first running word of each text, and then the number of words.
    locate: Callable[[Ints], Ints]  # Where these running words start in the joined texts.


class Coder:
    """Numbers the symbols of one kind of feature, alike in every text and in the word list.

    The texts may be the user's own `tokens`, which are never split, and are `folded` or not.
    Several threads may read at once.
    """

    def __init__(
        self, feature: str, tokens: bool, folded: bool, strip_accents: bool, turkish: bool
    ) -> None:
        self.feature, self.tokens, self.folded = feature, tokens, folded
        self.strip_accents, self.turkish = strip_accents, turkish
        self.spelt = feature in ("characters", "letters")
        self.numbers = _numbering(None, " ", "\0")  # The first is the end of a text.
        self._tokens, self._lock = _numbering(), Lock()
        self._forget_pieces()

    @property
    def n_symbols(self) -> int:
        """How many different words, characters or lengths have been met."""
        return len(self.numbers) - 1 - _JOINT

    def read(self, texts: Sequence[Any]) -> Stream:
        """Turn texts, or lists of tokens, into symbols."""
        if self.feature != "sentence-lengths":
            return self._read(texts)
        ends = [[0, *(m.end() for m in pattern(_SENTENCE_END).finditer(t)), len(t)] for t in texts]
        _, _, edges, locate = self._read(
            [text[a:b] for text, own in zip(texts, ends, strict=True) for a, b in pairwise(own)]
        )
        lengths, borders = np.diff(edges), np.cumsum([0, *(len(own) - 1 for own in ends)])
        with self._lock:
            symbols = self._number(map(str, lengths[lengths > 0].tolist()))
        return Stream(symbols, edges[:-1][lengths > 0], edges[borders], locate)

    def parse(self, entry: Any, ngram: int) -> tuple[int, ...]:
        """Turn an entry of a word list into the symbols that it stands for."""
        if not isinstance(entry, str | Integral | tuple):
            return ()  # A missing value must not become the word "nan" or "none".
        run = isinstance(entry, tuple) and (ngram > 1 or not self.tokens)
        text = " ".join(map(str, entry)) if isinstance(entry, tuple) and run else str(entry)
        if self.spelt:
            names = [self._fold(character) for character in _characters(text)]
        elif self.feature != "words":
            names = [length for length in text.split() if length.isdecimal()]
        elif self.tokens:
            names = [self._fold(token) for token in (text.split() if ngram > 1 else [text])]
        elif pattern(r"[\d*&]").search(text):
            return ()  # "1st" must not count "st", nor "th*" count "th".
        else:
            names = tokenise(
                from_stylo(text), strip_accents=self.strip_accents, turkish=self.turkish
            )
        return tuple(self._number(names).tolist())

    def labels(self, grams: Rows) -> list[str]:
        """Write out each row of symbols."""
        names = list(self.numbers)
        if self.tokens and self.feature == "words":
            # A tag such as NOUN keeps its capitals, unless it also occurs without them.
            for token in sorted(map(str, self._tokens), reverse=True):
                if (name := self._fold(token)) not in self._tokens:
                    names[self.numbers[name]] = token
        separator = "" if self.spelt else " "
        return [separator.join([names[symbol] for symbol in gram]) for gram in grams.tolist()]

    def _read(self, texts: Sequence[Any]) -> Stream:
        if self.tokens:
            pieces = _pieces_of_tokens(texts, self._tokens)
        else:
            pieces = pieces_of([mend(text, self.turkish) for text in texts])
        with self._lock:
            (offsets, sizes), table = self._learn(pieces), self._table
        sizes = sizes[pieces.codes]
        symbols = table[runs(offsets[pieces.codes], sizes)]
        firsts = np.concatenate([[0], sizes.cumsum()])  # Each piece's first symbol, or else word.
        words = np.arange(len(symbols))
        if self.spelt:
            ends = symbols <= _JOINT
            kept = ~ends if self.feature == "letters" else symbols != _JOINT
            kept[firsts[pieces.edges][firsts[pieces.edges] > 0] - 1] = False
            words = np.concatenate([[0], ends.cumsum()])
            symbols, words, firsts = symbols[kept], words[:-1][kept], words[firsts]

        def locate(wanted: Ints) -> Ints:
            which = firsts.searchsorted(wanted, "right") - 1
            found, passed = pieces.locate(which), wanted - firsts[which]
            within = np.flatnonzero(passed)
            for i, piece in zip(within, pieces.spell(pieces.codes[which[within]]), strict=True):
                found[i] += _start_of_word(piece, passed[i])
            return found

        return Stream(symbols, words, firsts[pieces.edges], locate)

    def _forget_pieces(self) -> None:
        # The sorted keys of the pieces met so far, and the place and size of each in the table.
        self._keys: Ints = np.zeros(0, int)
        self._runs: Ints = np.zeros((2, 0), int)
        self._table: Ints = np.zeros(0, int)

    def _learn(self, pieces: Pieces) -> Ints:
        """Add the symbols of new pieces to the table, and give each piece's place and size."""
        if len(self._table) > _REMEMBERED_SYMBOLS:
            self._forget_pieces()
        order = pieces.keys.argsort()
        keys = pieces.keys[order]
        places = self._keys.searchsorted(keys)
        fresh = places == self._keys.searchsorted(keys, "right")
        new = pieces.spell(order[fresh])
        # Tuples of strings, unlike lists, are soon ignored by the garbage collector.
        found: list[Sequence[str]]
        if self.tokens:
            found = [(self._fold(str(token)),) for token in new]
        else:
            found = list(zip(new))
            odd = [i for i, piece in enumerate(new) if not (piece.isalpha() and piece.isascii())]
            split = tokenise_each([new[i] for i in odd], self.strip_accents)
            for i, words in zip(odd, split, strict=True):
                found[i] = tuple(words)
        if self.feature != "words":
            found = [tuple(chain.from_iterable(map(self._spell, words))) for words in found]
        sizes = np.fromiter(map(len, found), np.int64)
        starts = len(self._table) + sizes.cumsum() - sizes
        self._table = np.append(self._table, self._number(chain.from_iterable(found)))
        self._keys = np.insert(self._keys, places[fresh], keys[fresh])
        self._runs = np.insert(self._runs, places[fresh], [starts, sizes], axis=1)
        places[order] = places + fresh.cumsum() - fresh
        return self._runs.take(places, axis=1)

    def _spell(self, word: str) -> Sequence[str]:
        letters = word.replace("'", "")
        if not self.spelt:
            return [str(len(_characters(letters)))]
        end = "\0" if not self.tokens and pattern(UNSPACED).match(word) else " "
        return _characters((letters if self.feature == "letters" else word) + end)

    def _fold(self, token: str) -> str:
        if not self.folded:
            return token
        return fold(mend(token, True) if self.turkish else token, strip_accents=self.strip_accents)

    def _number(self, names: Iterable[str]) -> Ints:
        return np.fromiter(map(self.numbers.__getitem__, names), np.int64)


def _numbering(*first: Any) -> dict[Any, int]:
    """A mapping that gives each new key the next number."""
    return defaultdict(count(len(first)).__next__, zip(first, count()))


def _start_of_word(piece: str, n: int) -> int:
    """Where a word starts in a piece that holds `n` others before it."""

    def letters(words: list[str]) -> int:
        return len("".join(words).replace("'", ""))

    before = letters(tokenise(piece)[:n])
    return bisect_right(range(1, len(piece)), before, key=lambda i: letters(tokenise(piece[:i])))


def _pieces_of_tokens(texts: Sequence[Sequence[Any]], numbers: dict[Any, int]) -> Pieces:
    tokens = np.fromiter(chain.from_iterable(texts), dtype=object)
    try:
        codes, distinct = pd.factorize(tokens)
    except TypeError as error:
        raise TypeError(f"Each text must be one flat list of tokens ({error}).") from None
    if (codes < 0).any():
        raise ValueError("Some tokens are missing (None or NaN). Drop them, or give them a name.")
    edges = np.cumsum([0, *map(len, texts)])
    keys = np.fromiter(map(numbers.__getitem__, distinct), np.int64)
    return Pieces(keys, codes.astype(np.int64), edges, lambda i: list(distinct[i]), np.copy)


def _characters(word: str) -> Sequence[str]:
    """Split a word into characters, each with its combining marks. There is one sigma."""
    return word if word.isascii() else pattern(r"\P{M}\p{M}*").findall(word.replace("ς", "σ"))
