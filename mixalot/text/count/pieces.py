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

# A longer piece is most likely a line of unspaced script, and will not come again.
_LONGEST_REPEATED = 48

_INSIDE_WORDS = (string.ascii_letters + "'`_[]").encode() + bytes(range(128, 256))
_TO_PIECES = bytes(byte if byte in _INSIDE_WORDS else 0 for byte in range(256)).lower()
_FIRST_BYTES = np.array([256**n - 1 for n in range(8)], dtype=np.int64)
_STEP = 7  # The most bytes that an int64 holds without its sign.


class Pieces(NamedTuple):
    """The pieces of several texts, in order."""

    distinct: list[Any]
    codes: Ints  # The position of each piece in `distinct`.
    edges: Ints  # The first piece of each text, and then the number of pieces.
    locate: Callable[[Ints], Ints]  # Where the pieces of these numbers start in the joined texts.


def pieces_of(texts: Sequence[str]) -> Pieces:
    """Cut `texts` at every ASCII character that cannot be part of a word.

    >>> pieces_of(["To be, or", "to be"])[:3]
    (['to', 'be', 'or'], array([0, 1, 2, 0, 1]), array([0, 3, 5]))
    """
    encoded = [text.encode(errors="surrogatepass") for text in texts]
    data = b"\0".join([b"", *encoded, bytes(8)]).translate(_TO_PIECES)
    octets = np.frombuffer(data, dtype=np.uint8)
    inside = octets != 0
    changes = np.flatnonzero(inside[1:] != inside[:-1])
    starts, lengths = changes[::2] + 1, changes[1::2] - changes[::2]
    # The eight bytes from each position on.
    windows = np.ndarray(len(data) - 7, dtype="S8", buffer=data, strides=(1,))

    def bytes_from(offset: int, which: Ints | slice) -> Ints:
        eights: Ints = windows[offset:][starts[which]].view("<i8")
        eights &= _FIRST_BYTES.take(lengths[which] - offset, mode="clip")
        return eights

    # A piece's first bytes are its key. Longer ones are told apart a few bytes at a time, and
    # take negative keys that nothing else has.
    keys = bytes_from(0, slice(None))
    longer, offset = np.flatnonzero(lengths > _STEP), _STEP
    while len(longer) and offset < _LONGEST_REPEATED:
        so_far, following = (
            number_rows([x])[0] for x in (keys[longer], bytes_from(offset, longer))
        )
        keys[longer] = -(offset * len(keys) + number_rows([so_far, following])[0])
        offset += _STEP
        longer = longer[lengths[longer] > offset]
    keys[longer] = -(offset * len(keys) + longer)
    codes, examples = number_rows([keys])
    spelt = octets[runs(starts[examples], lengths[examples] + 1)].tobytes()
    edges = starts.searchsorted(np.cumsum([0, *(len(text) + 1 for text in encoded)]))

    def locate(pieces: Ints) -> Ints:
        # A character's bytes after its first, and the NUL before each text, are not in the texts.
        extra = np.flatnonzero(octets[: starts[pieces].max(initial=0)] >> 6 == 0b10)
        return (
            starts[pieces]
            - extra.searchsorted(starts[pieces])
            - edges.searchsorted(pieces, "right")
        )

    return Pieces(spelt.decode(errors="surrogatepass").split("\0")[:-1], codes, edges, locate)


def runs(starts: Ints, lengths: Ints) -> Ints:
    """The positions from each start on, for its length, in one array."""
    positions = np.repeat(starts - lengths.cumsum() + lengths, lengths)
    positions += np.arange(len(positions))
    return positions
