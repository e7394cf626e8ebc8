"""A text as an array of numbered symbols: its words, its characters, or their lengths."""

from array import array
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import chain
from numbers import Integral
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from mixalot.core.arrays import Ints
from mixalot.text.count.pieces import LONGEST_REPEATED, Pieces, pieces_of
from mixalot.text.count.tokens import UNSPACED, fold, pattern, tokenise, tokenise_each

FEATURES = ("words", "characters", "letters", "word-lengths", "sentence-lengths")

_SENTENCE_END = (
    r"[\p{Sentence_Terminal}…׃;\u037e]"
    r"(?<!\b(?:[\p{Lu}--I]|Mrs?|Ms|Dr|St|Mme|Mlle)\.)(?<![^\p{Greek}\p{M}];)"
    r"(?:(?<=[。！？।॥])|[\p{Pe}\p{Pf}\p{Pi}\"'_]*\s++(?!\p{Ll}(?<!\p{Greek})))"
)
# One of these follows every word that is spelt out. A joint, in unspaced script, is never counted.
_SPACE, _JOINT = 1, 2


class Stream(NamedTuple):
    """The symbols of several texts, in order."""

    symbols: Ints
    places: Ints  # The running word in which each symbol starts.
    edges: Ints  # The first running word of each text, and then the number of words.


class Coder:
    """Numbers the symbols of one kind of feature, alike in every text and in the word list.

    Parameters
    ----------
    feature : str
        One of `FEATURES`.
    tokens : bool
        Whether the texts are the user's own tokens, which are never split.
    folded : bool
        Whether those tokens are folded.
    strip_accents : bool
        As in `tokenise`.
    """

    def __init__(self, feature: str, tokens: bool, folded: bool, strip_accents: bool) -> None:
        self.feature, self.tokens = feature, tokens
        self.folded, self.strip_accents = folded, strip_accents
        self.spelt = feature in ("characters", "letters")
        self.names = ["", " ", "\0"]  # The first is the end of a text.
        self._numbers = {" ": _SPACE, "\0": _JOINT}
        self._packed: dict[Any, bytes] = {}
        self._pack_word = cache(self._symbols_of)

    @property
    def n_symbols(self) -> int:
        """How many different words, characters or lengths have been met."""
        return len(self.names) - 1 - _JOINT

    def read(self, texts: Sequence[Any]) -> Stream:
        """Turn texts, or lists of tokens, into symbols."""
        if self.feature == "sentence-lengths":
            return self._read_sentences(texts)
        symbols, edges = self._encode(texts)
        if not self.spelt:
            return Stream(symbols, np.arange(len(symbols)), edges)
        ends = symbols <= _JOINT
        places = np.concatenate([[0], ends.cumsum()])
        kept = ~ends if self.feature == "letters" else symbols != _JOINT
        kept[edges[edges > 0] - 1] = False
        return Stream(symbols[kept], places[:-1][kept], places[edges])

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
            names = tokenise(text, strip_accents=self.strip_accents)
        return tuple(self._number(names))

    def reserve(self) -> int:
        """Set aside a symbol that no text holds."""
        self.names.append("")
        return len(self.names) - 1

    def labels(self, grams: Ints) -> list[str]:
        """Write out each row of symbols."""
        names = list(self.names)
        if self.tokens and self.feature == "words":
            # A tag such as NOUN keeps its capitals, unless it also occurs without them.
            for token in sorted(map(str, self._packed), reverse=True):
                if (name := self._fold(token)) not in self._packed:
                    names[self._numbers[name]] = token
        separator = "" if self.spelt else " "
        return [separator.join([names[symbol] for symbol in gram]) for gram in grams.tolist()]

    def _read_sentences(self, texts: Sequence[str]) -> Stream:
        sentences = [pattern(_SENTENCE_END).split(text) for text in texts]
        _, edges = self._encode(list(chain.from_iterable(sentences)))
        lengths = np.diff(edges)
        symbols = np.array(self._number(map(str, lengths[lengths > 0].tolist())), dtype=np.int64)
        return Stream(symbols, edges[:-1][lengths > 0], edges[np.cumsum([0, *map(len, sentences)])])

    def _encode(self, texts: Sequence[Any]) -> tuple[Ints, Ints]:
        """The symbols of all the texts, and the position at which each text starts or ends."""
        distinct, codes, edges = _pieces_of_tokens(texts) if self.tokens else pieces_of(texts)
        packed = self._pack(distinct)
        table = np.frombuffer(b"".join(packed), dtype=np.int64)
        sizes = np.fromiter(map(len, packed), dtype=np.int64) // table.itemsize
        offsets = sizes.cumsum() - sizes
        sizes = sizes[codes]
        starts = np.concatenate([[0], sizes.cumsum()])
        sources = np.repeat(offsets[codes] - starts[:-1], sizes)
        sources += np.arange(len(sources))
        return table[sources], starts[edges]

    def _pack(self, pieces: list[Any]) -> list[bytes]:
        """The symbols of each piece or token, as the bytes of an array."""
        known = self._packed
        new = [piece for piece in pieces if piece not in known]
        found: Iterable[list[str]]  # Lazy: many live lists would wake the garbage collector.
        if self.tokens:
            found = ([self._fold(str(token))] for token in new)
        else:
            plain = [piece for piece in new if piece.isalpha()]
            rest = [piece for piece in new if not piece.isalpha()]
            decoded = [piece.decode(errors="surrogatepass") for piece in rest]
            whole = ([word.decode()] for word in plain)
            found = chain(whole, tokenise_each(decoded, self.strip_accents))
            new = plain + rest
        for piece, words in zip(new, found, strict=True):
            known[piece] = b"".join(map(self._pack_word, words))
        packed = list(map(known.__getitem__, pieces))
        for piece in () if self.tokens else new:
            if len(piece) > LONGEST_REPEATED:
                del known[piece]
        return packed

    def _symbols_of(self, word: str) -> bytes:
        letters = word.replace("'", "")
        names: Sequence[str]
        if self.spelt:
            end = "\0" if not self.tokens and pattern(UNSPACED).match(word) else " "
            names = _characters((letters if self.feature == "letters" else word) + end)
        else:
            names = [word if self.feature == "words" else str(len(_characters(letters)))]
        return array("q", self._number(names)).tobytes()

    def _fold(self, token: str) -> str:
        return fold(token, strip_accents=self.strip_accents) if self.folded else token

    def _number(self, names: Iterable[str]) -> list[int]:
        numbers = []
        for name in names:
            if name not in self._numbers:
                self._numbers[name] = len(self.names)
                self.names.append(name)
            numbers.append(self._numbers[name])
        return numbers


def _pieces_of_tokens(texts: Sequence[Sequence[Any]]) -> Pieces:
    tokens = np.fromiter(chain.from_iterable(texts), dtype=object)
    try:
        codes, distinct = pd.factorize(tokens)
    except TypeError as error:
        raise TypeError(f"Each text must be one flat list of tokens ({error}).") from None
    if (codes < 0).any():
        raise ValueError("Some tokens are missing (None or NaN). Drop them, or give them a name.")
    return Pieces(distinct.tolist(), codes.astype(np.int64), np.cumsum([0, *map(len, texts)]))


def _characters(word: str) -> Sequence[str]:
    """Split a word into characters, each with its combining marks. There is one sigma."""
    return word if word.isascii() else pattern(r"\P{M}\p{M}*").findall(word.replace("ς", "σ"))
