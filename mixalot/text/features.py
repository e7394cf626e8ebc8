"""A text as an array of numbered symbols: its words, its characters, or their lengths."""

import string
from array import array
from collections.abc import Callable, Iterable, Sequence
from numbers import Integral
from typing import Any, NamedTuple

import numpy as np

from mixalot.core.arrays import Ints
from mixalot.text.tokens import fold, join_broken_words, pattern, tokenise

FEATURES = ("words", "characters", "letters", "word-lengths", "sentence-lengths")

# No word spans an ASCII character other than these, so one pass over a text's bytes cuts it into
# pieces, and the tokeniser need see each distinct piece only once.
_INSIDE_WORDS = (string.ascii_letters + "'`_").encode() + bytes(range(128, 256))
_TO_PIECES = bytes(byte if byte in _INSIDE_WORDS else ord(" ") for byte in range(256)).lower()
_LONGEST_REMEMBERED = 64  # A longer piece is a line of unspaced script, and will not come again.
_SENTENCE_END = (
    r"[\p{Sentence_Terminal}…׃;\u037e]"
    r"(?<!\b(?:[\p{Lu}--I]|Mrs?|Ms|Dr|St|Mme|Mlle)\.)(?<![^\p{Greek}\p{M}];)"
    r"(?:(?<=[。！？])|[\p{Pe}\p{Pf}\p{Pi}\"'_]*\s++(?!\p{Ll}(?<!\p{Greek})))"
)
_SPACE = 0


class Stream(NamedTuple):
    """The symbols of one text in order."""

    symbols: Ints
    places: Ints  # The running word in which each symbol starts.
    length: int  # In running words.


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
        self.names: list[str] = [" "] if self.spelt else []
        self._numbers = {name: number for number, name in enumerate(self.names)}
        self._packed = _Memo(self._pack)

    def read(self, text: Any) -> Stream:
        """Turn a text, or a sequence of tokens, into symbols."""
        if self.feature == "sentence-lengths":
            sentences = pattern(_SENTENCE_END).split(text)
            lengths = np.array([len(self._encode(sentence)) for sentence in sentences])
            lengths = lengths[lengths > 0]
            symbols = np.array(self._number(map(str, lengths.tolist())), dtype=np.int64)
            return Stream(symbols, lengths.cumsum() - lengths, int(lengths.sum()))
        symbols = self._encode(text)
        if not self.spelt:
            return Stream(symbols, np.arange(len(symbols)), len(symbols))
        spaces = symbols == _SPACE  # One follows every word.
        places = spaces.cumsum() - spaces
        kept = ~spaces if self.feature == "letters" else slice(-1)
        return Stream(symbols[kept], places[kept], int(spaces.sum()))

    def parse(self, entry: Any, ngram: int) -> tuple[int, ...]:
        """Turn an entry of a word list into the symbols that it stands for."""
        if not isinstance(entry, str | Integral | tuple):
            return ()  # A missing value must not become the word "nan" or "none".
        text = " ".join(map(str, entry)) if isinstance(entry, tuple) else str(entry)
        if self.spelt:
            names = [self._fold(character) for character in _characters(text)]
        elif self.feature != "words":
            names = [length for length in text.split() if length.isdecimal()]
        elif self.tokens:
            names = [self._fold(token) for token in (text.split() if ngram > 1 else [text])]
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

    def _encode(self, text: Any) -> Ints:
        if not self.tokens:
            encoded = join_broken_words(text).encode(errors="surrogatepass")
            text = encoded.translate(_TO_PIECES).split()
        return np.frombuffer(b"".join(map(self._packed.__getitem__, text)), dtype=np.int64)

    def _pack(self, piece: Any) -> bytes:
        """The symbols of one piece or token, as the bytes of an array."""
        if self.tokens:
            words = [self._fold(str(piece))]
        elif piece.isalpha():
            words = [piece.decode()]
        else:
            words = tokenise(piece.decode(errors="surrogatepass"), strip_accents=self.strip_accents)
        if self.spelt:
            words = [character for word in words for character in _characters(word + " ")]
        elif self.feature != "words":
            words = [str(len(_characters(word.replace("'", "")))) for word in words]
        return array("q", self._number(words)).tobytes()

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


class _Memo(dict[Any, bytes]):
    """A cache whose hits cost one look-up and no call."""

    def __init__(self, function: Callable[[Any], bytes]) -> None:
        self.function = function

    def __missing__(self, piece: Any) -> bytes:
        packed = self.function(piece)
        if not isinstance(piece, bytes) or len(piece) <= _LONGEST_REMEMBERED:
            self[piece] = packed
        return packed


def _characters(word: str) -> Sequence[str]:
    """Split a word into characters, each with its combining marks. There is one sigma."""
    return word if word.isascii() else pattern(r"\P{M}\p{M}*").findall(word.replace("ς", "σ"))
