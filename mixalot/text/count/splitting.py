"""Texts cut, by array operations, into pieces that no word spans.

A corpus repeats its pieces so often that the tokeniser, which sees each distinct one only once,
costs little however many rules it has. No string is made for any of the repeats.
"""

import string
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from mixalot.core.arrays import Ints
from mixalot.text.count.tallies import number_rows

_INSIDE_WORDS = (string.ascii_letters + "'`_[]").encode() + bytes(range(128, 256))
_TO_PIECES = bytes(byte if byte in _INSIDE_WORDS else 0 for byte in range(256)).lower()
_FIRST_BYTES = np.array([256**n - 1 for n in range(8)] + [-1], dtype=np.int64)
_LONGEST_WORD = 48  # A longer piece is most likely a line of unspaced script.


class Pieces(NamedTuple):
    """The pieces of several texts, in order."""

    keys: Ints  # One for each distinct piece, the same in any text.
    codes: Ints  # The position of each piece in `keys`.
    edges: Ints  # The first piece of each text, and then the number of pieces.
    spell: Callable[[Ints], list[Any]]  # The distinct pieces at these positions.
    locate: Callable[[Ints], Ints]  # Where the pieces of these numbers start in the joined texts.


def pieces_of(texts: Sequence[str]) -> Pieces:
    """Cut `texts` at every ASCII character that cannot be part of a word.

    >>> pieces = pieces_of(["To be, or", "to be"])
    >>> pieces.spell(pieces.codes), pieces.edges
    (['to', 'be', 'or', 'to', 'be'], array([0, 3, 5]))
    """
    encoded = [text.encode(errors="surrogatepass") for text in texts]
    data = b"\0".join([b"", *encoded, bytes(8)]).translate(_TO_PIECES)
    octets = np.frombuffer(data, dtype=np.uint8)[1:]
    changes = np.flatnonzero(np.diff(np.frombuffer(data, dtype=np.uint8) != 0))
    starts, lengths = changes[::2].copy(), changes[1::2] - changes[::2]
    eights = np.ndarray(len(octets) - 7, dtype="S8", buffer=octets, strides=(1,))

    def bytes_from(offset: int, which: Ints | slice) -> Ints:
        found: Ints = eights[offset:][starts[which]].view("<i8")
        found &= _FIRST_BYTES.take(lengths[which] - offset if offset else lengths, mode="clip")
        return found

    # Up to eight bytes are their own key. A longer piece has a hash of 64 bits, and a million
    # different ones share any hash less than once in ten million corpora.
    keys, longer = bytes_from(0, slice(None)), np.flatnonzero(lengths > 8)
    for offset in range(8, _LONGEST_WORD, 8):
        keys[longer] = _mixed(_mixed(keys[longer]) ^ bytes_from(offset, longer))
        longer = longer[lengths[longer] > offset + 8]
    keys[longer] = [hash(data[1 + starts[i] : 1 + starts[i] + lengths[i]]) for i in longer]
    codes, examples = number_rows([keys])
    edges = starts.searchsorted(np.cumsum([0, *(len(text) + 1 for text in encoded)]))

    def spell(distinct: Ints) -> list[str]:
        spelt = octets[runs(starts[examples[distinct]], lengths[examples[distinct]] + 1)]
        return spelt.tobytes().decode(errors="surrogatepass").split("\0")[:-1]

    def locate(pieces: Ints) -> Ints:
        # A character's bytes after its first, and the NUL between texts, are not in the texts.
        extra = np.flatnonzero(octets[: starts[pieces].max(initial=0)] >> 6 == 0b10)
        between = edges.searchsorted(pieces, "right") - 1
        return starts[pieces] - extra.searchsorted(starts[pieces]) - between

    return Pieces(keys[examples], codes, edges, spell, locate)


def _mixed(keys: Ints) -> Ints:
    """Stir the bits of each key, as the last step of SplitMix64 does."""
    bits = keys.view(np.uint64)
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
        bits = (bits ^ bits >> np.uint64(shift)) * np.uint64(factor)
    return (bits ^ bits >> np.uint64(31)).view(np.int64)


def runs(starts: Ints, lengths: Ints) -> Ints:
    """The positions from each start on, for its length, in one array."""
    positions = np.repeat(starts - lengths.cumsum() + lengths, lengths)
    positions += np.arange(len(positions))
    return positions
